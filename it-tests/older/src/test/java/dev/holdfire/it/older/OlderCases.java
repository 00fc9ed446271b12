package dev.holdfire.it.older;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a table of uses in one JVM without the agent, and in one with it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OlderCases {
  private static final String REPEATING = ", repeating";

  private Jvm.Result bare;
  private Jvm.Result guarded;

  abstract List<Use> uses();

  Jvm jvm() throws Exception {
    return Jvm.on(Jdk.current());
  }

  @BeforeAll
  void runBothWays() throws Exception {
    bare = jvm().run(OlderCases.class, getClass().getName()).succeeded();
    guarded = jvm().withAgent().run(OlderCases.class, getClass().getName()).succeeded();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("uses")
  void runsAsItDoesWithoutTheAgent(Use use) throws IOException {
    assertOutcome(bare, use.library(), use.expected());
    assertOutcome(guarded, use.library(), use.expected());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("uses")
  void isProtectedOrSaysOnceThatItIsNot(Use use) throws IOException {
    if (use.notice() != null) {
      assertThat(guarded.err()).containsOnlyOnce(use.notice());
    }
    if (use.repeating() != null) {
      assertOutcome(bare, use.library() + REPEATING, 2);
      assertOutcome(guarded, use.library() + REPEATING, use.notice() != null ? 2 : 1);
    }
  }

  @Test
  void theAgentReportsNoOtherFault() {
    assertThat(guarded.err().lines())
        .filteredOn(line -> uses().stream().noneMatch(use -> warnsOf(use, line)))
        .filteredOn(line -> line.matches(".*(holdfire ERROR|not protected|NoSuch|NoClassDef).*"))
        .isEmpty();
  }

  /** Prints the outcome of each use of the class that is named. */
  public static void main(String[] arguments) throws Exception {
    var results = System.out;
    System.setOut(System.err);
    OlderCases cases =
        Class.forName(arguments[0])
            .asSubclass(OlderCases.class)
            .getDeclaredConstructor()
            .newInstance();
    Properties outcomes = new Properties();
    for (Use use : cases.uses()) {
      outcomes.setProperty(use.library(), outcomeOf(use.ordinary()));
      if (use.repeating() != null) {
        outcomes.setProperty(use.library() + REPEATING, outcomeOf(use.repeating()));
      }
    }
    outcomes.store(results, null);
    System.exit(0);
  }

  private static String outcomeOf(Callable<?> step) {
    try {
      return String.valueOf(step.call());
    } catch (Exception | LinkageError failure) {
      failure.printStackTrace();
      return failure.toString();
    }
  }

  private static boolean warnsOf(Use use, String line) {
    return use.notice() != null && line.contains(use.notice());
  }

  private static void assertOutcome(Jvm.Result run, String name, Object expected)
      throws IOException {
    Properties outcomes = new Properties();
    outcomes.load(new StringReader(run.out()));
    assertThat(outcomes.getProperty(name))
        .as("%s%n%s", name, run.err())
        .isEqualTo(expected.toString());
  }
}
