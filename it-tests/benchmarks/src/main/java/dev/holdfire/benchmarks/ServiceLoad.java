package dev.holdfire.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A Spring Boot service with one keyed write for each request, without and with the agent in turn.
 */
final class ServiceLoad {
  private static final int CALLERS = 4;
  private static final int WARM_UP_ROUNDS = 12;
  private static final int ROUNDS = 9;
  private static final Duration ROUND = Duration.ofSeconds(1);

  private final ExecutorService callers = Executors.newFixedThreadPool(CALLERS);

  private record Round(double eachSecond, double slowMicros) {}

  private record Load(String name, URL url, String keyHeader, List<Round> rounds) {}

  void compare(List<String> holdfire) throws IOException, InterruptedException, ExecutionException {
    Process bare = Jvms.ofWebApp(Jvms.FIXED_HEAP).start();
    Process guarded =
        Jvms.ofWebApp(Stream.concat(Jvms.FIXED_HEAP.stream(), holdfire.stream()).toList()).start();
    try {
      String bareUrl = Start.awaitAddress(bare);
      String guardedUrl = Start.awaitAddress(guarded);
      List<Load> loads =
          List.of(
              load("No agent", bareUrl + "/keyed", "Ticket-Key"),
              load(
                  "Holdfire, the key as an `@IdempotencyKey`", guardedUrl + "/keyed", "Ticket-Key"),
              load(
                  "Holdfire, the key as an `Idempotency-Key` header",
                  guardedUrl + "/plain",
                  "Idempotency-Key"));
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        for (Load load : loads) {
          load.rounds.add(run(load));
        }
      }
      Table.row(
          "%n| A service under %d callers | Requests a second | 99th percentile, us |", CALLERS);
      Table.row("|---|---:|---:|");
      for (Load load : loads) {
        List<Round> measured = load.rounds.subList(WARM_UP_ROUNDS, load.rounds.size());
        Table.row(
            "| %s | %,.0f | %,.0f |",
            load.name,
            Table.median(measured, Round::eachSecond),
            Table.median(measured, Round::slowMicros));
      }
    } finally {
      bare.destroyForcibly();
      guarded.destroyForcibly();
      callers.shutdown();
    }
  }

  private static Load load(String name, String url, String keyHeader) throws IOException {
    return new Load(name, URI.create(url).toURL(), keyHeader, new ArrayList<>());
  }

  private Round run(Load load) throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + ROUND.toNanos();
    Callable<LongStream> caller =
        () -> {
          LongStream.Builder nanos = LongStream.builder();
          for (long began = System.nanoTime(); began < end; began = System.nanoTime()) {
            post(load);
            nanos.add(System.nanoTime() - began);
          }
          return nanos.build();
        };
    LongStream all = LongStream.empty();
    for (Future<LongStream> ofCaller : callers.invokeAll(Collections.nCopies(CALLERS, caller))) {
      all = LongStream.concat(all, ofCaller.get());
    }
    long[] sorted = all.sorted().toArray();
    return new Round(sorted.length * 1e9 / ROUND.toNanos(), sorted[sorted.length * 99 / 100] / 1e3);
  }

  /** Any status but a success throws. */
  private static void post(Load load) throws IOException {
    String key = UUID.randomUUID().toString();
    HttpURLConnection request = (HttpURLConnection) load.url.openConnection();
    request.setRequestMethod("POST");
    request.setRequestProperty(load.keyHeader, key);
    request.setRequestProperty("Ticket-Title", "Order " + key);
    try (InputStream answer = request.getInputStream()) {
      answer.readAllBytes();
    }
  }
}
