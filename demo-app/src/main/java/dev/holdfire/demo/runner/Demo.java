package dev.holdfire.demo.runner;

import dev.holdfire.demo.story.Stories;
import dev.holdfire.demo.story.Story;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What {@code demo-app/run} starts. The system property {@code demo.agent} names the agent's jar.
 */
public final class Demo {
  private static final int OK = 0;
  private static final int FAILED = 1;
  private static final int CANNOT_START = 2;

  private Demo() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.exit(start(arguments));
  }

  private static int start(String[] arguments) throws IOException, InterruptedException {
    Options options;
    try {
      options = Options.parse(arguments);
    } catch (IllegalArgumentException e) {
      System.err.print(e.getMessage() + "\n\n" + Options.USAGE);
      return CANNOT_START;
    }
    if (options.help()) {
      System.out.print(Options.USAGE);
      return OK;
    }
    Path agent = Path.of(System.getProperty("demo.agent", "agent/target/holdfire-agent.jar"));
    if (!Files.isRegularFile(agent)) {
      System.err.println("There is no agent at " + agent + ". Use demo-app/run, which builds it.");
      return CANNOT_START;
    }
    URI zipkin = options.zipkin();
    Optional<String> problem = zipkin == null ? Optional.empty() : Zipkin.problem(zipkin);
    if (problem.isPresent()) {
      System.err.println(problem.get());
      return CANNOT_START;
    }
    try {
      return compareRuns(agent, options).passed() ? OK : FAILED;
    } catch (RunFailedException e) {
      System.err.println("\nFAILED: " + e.getMessage());
      return FAILED;
    }
  }

  private static Verdict compareRuns(Path agent, Options options)
      throws IOException, InterruptedException, RunFailedException {
    List<Story> stories = Stories.all();
    Report report = new Report(System.out, stories);
    report.introduction();

    Run unguarded = Run.of(ApplicationJvm.withoutAgent(), stories);
    Run guarded =
        Run.of(
            ApplicationJvm.withAgent(agent, options.agentArguments(), options.zipkin()), stories);
    Verdict verdict = Verdict.on(guarded, stories);

    report.counts(unguarded, guarded);
    report.incident(guarded);
    report.replies(guarded);
    report.spans(guarded);
    if (options.showLog()) {
      report.log(guarded);
    }
    report.verdict(verdict);
    return verdict;
  }
}
