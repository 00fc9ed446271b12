package dev.holdfire.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.Holdfire;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.langchain4j.service.AiServices;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The application. A line of input delivers a job, and a line of output is its {@link Report}. */
final class Worker {
  static final int THREADS = 12;

  private static final int ATTEMPTS = 3;

  private final Tools tools;
  private final MultiStepTools multiStep;
  private final Delegation delegation;
  private final Assistant assistant;
  private final Retry retry =
      Retry.of(
          "chaos",
          RetryConfig.custom().maxAttempts(ATTEMPTS).waitDuration(Duration.ofMillis(1)).build());

  interface Assistant {
    String chat(String message);
  }

  private Worker(long seed, Addresses addresses) {
    tools = new Tools(seed, addresses);
    multiStep = new MultiStepTools(tools, addresses);
    delegation = new Delegation(seed, tools, addresses.peers());
    assistant =
        AiServices.builder(Assistant.class).chatModel(new StubbornModel()).tools(tools).build();
  }

  /** Takes the seed and the service's addresses. */
  public static void main(String[] arguments) throws IOException {
    long seed = Long.parseLong(arguments[0]);
    Worker worker =
        new Worker(seed, Addresses.parse(List.of(arguments).subList(1, arguments.length)));
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = line.split(" ", -1);
      Job job = new Job(seed, Integer.parseInt(words[0]), Boolean.parseBoolean(words[2]));
      if (job.isDelegated()) {
        worker.delegation.listen();
      }
      Delivery delivery = worker.new Delivery(job, Boolean.parseBoolean(words[1]));
      threads.execute(() -> System.out.println(delivery.run().line()));
    }
    System.exit(0);
  }

  private final class Delivery {
    private final Job job;
    private final boolean isOnlyOneSoFar;
    private final List<String> effects = new ArrayList<>();
    private final StringBuilder errors = new StringBuilder();

    Delivery(Job job, boolean isOnlyOneSoFar) {
      this.job = job;
      this.isOnlyOneSoFar = isOnlyOneSoFar;
    }

    Report run() {
      boolean isDone = false;
      try (var unusedScope = Holdfire.scope(job.tenant());
          var unusedRun = Holdfire.request(job.subject())) {
        for (String call : job.calls()) {
          make(call);
          effects.addAll(job.effectsOf(call));
        }
        isDone = true;
      } catch (Exception error) {
        note(error);
      }
      boolean timedOut = job.calls().stream().anyMatch(tools.timedOut::contains);
      return new Report(job.number(), isDone, timedOut, effects, errors.toString());
    }

    private void make(String call) throws Exception {
      String subject = job.subject();
      switch (job.kind()) {
        case TICKET -> retry.executeRunnable(() -> tools.ticket(subject, call));
        case REMINDERS -> retry.executeRunnable(() -> tools.remind(subject, call));
        case CHARGE -> retryByHand(() -> tools.charge(subject, 995, call));
        case REFUND -> retry.executeRunnable(() -> tools.refund(subject, call));
        case CASE -> askModel(call);
        case IMPORT ->
            retry.executeRunnable(() -> tools.importAll(subject, call, job.effectsOf(call)));
        case ORDER -> retry.executeCallable(() -> multiStep.order(subject, call));
        case BOOKING -> retry.executeCallable(() -> multiStep.book(subject, call));
        case QUOTE -> retry.executeCallable(() -> multiStep.quote(subject, call));
        case EXPORT -> retry.executeCallable(() -> multiStep.export(subject, call));
        case DELEGATION -> retry.executeCallable(() -> delegation.delegate(subject, job));
      }
    }

    private void retryByHand(Runnable call) {
      for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
        try {
          call.run();
          return;
        } catch (RuntimeException error) {
          note(error);
        }
      }
      call.run();
    }

    /** A repeat that is reworded in another turn is a new call, so only the first turn rewords. */
    private void askModel(String call) {
      String answer = assistant.chat(StubbornModel.prompt(job.subject(), call, isOnlyOneSoFar));
      errors.append(answer);
      if (!answer.contains(Tools.RECEIPT)) {
        throw new IllegalStateException("the model gave up");
      }
    }

    private void note(Exception error) {
      errors.append(' ').append(error);
      for (WriteReport write : Holdfire.explain(error)) {
        write.items().keySet().stream()
            .filter(record -> write.items().get(record) == Outcome.APPLIED)
            .forEach(effects::add);
      }
    }
  }
}
