package dev.holdfire.it.chaos;

import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The far side, whose log is the truth. A POST to {@code /<call>} writes one effect for each word
 * of its body, and a GET says whether that call has written.
 */
final class Service implements AutoCloseable {
  static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(1);
  static final int REJECTED = 422;
  static final int ABSENT = 404;

  private final long seed;
  private final ScriptedServer server = new ScriptedServer();
  private final Map<String, Integer> effects = new HashMap<>();
  private final Map<String, List<Fault>> requests = new HashMap<>();
  private final Map<String, Instant> deniedAt = new HashMap<>();
  private final Set<String> keys = new HashSet<>();

  Service(long seed) {
    this.seed = seed;
    server.always(this::answer);
  }

  String url() {
    return server.url("/");
  }

  synchronized boolean has(String effect) {
    return effects.containsKey(effect);
  }

  /** An effect is named once for each time too many. */
  synchronized List<String> duplicates() {
    List<String> duplicates = new ArrayList<>();
    effects.forEach((effect, times) -> duplicates.addAll(Collections.nCopies(times - 1, effect)));
    return duplicates;
  }

  /** What was done to each request of a logical call. */
  synchronized List<Fault> faults(String call) {
    return List.copyOf(requests.getOrDefault(call, List.of()));
  }

  @Override
  public void close() {
    server.close();
  }

  private synchronized Reply answer(Received request) {
    String call = request.target().substring(1);
    if (request.method().equals("POST")) {
      return write(call, request);
    } else if (has(call)) {
      return Reply.OK;
    }
    deniedAt.put(call, Instant.now());
    return Reply.status(ABSENT);
  }

  private Reply write(String call, Received request) {
    List<String> records = List.of(request.body().split(" ", -1));
    List<Fault> earlier = requests.computeIfAbsent(call, unused -> new ArrayList<>());
    Fault fault =
        wasOvertakenByProbe(call, request)
            ? Fault.LOSE_REQUEST
            : Fault.of(seed, call, earlier.size() + 1, records.size() > 1);
    earlier.add(fault);
    int written =
        switch (fault) {
          case LOSE_REQUEST, REJECT -> 0;
          case HALF_APPLY -> records.size() / 2;
          case LOSE_ANSWER, STALL, FAIL_AFTER_WRITE, NONE -> records.size();
        };
    String key = request.header("Idempotency-Key");
    if (written > 0 && (key == null || keys.add(key))) {
      records.subList(0, written).forEach(effect -> effects.merge(effect, 1, Integer::sum));
    }
    return switch (fault) {
      case LOSE_REQUEST, LOSE_ANSWER -> Reply.DROP;
      case STALL -> stall();
      case FAIL_AFTER_WRITE -> Reply.status(500);
      case REJECT -> Reply.status(REJECTED);
      case HALF_APPLY, NONE -> Reply.OK.body(Integer.toString(written));
    };
  }

  /** Stands in for the settle delay, which would make the result depend on the machine's load. */
  private boolean wasOvertakenByProbe(String call, Received request) {
    return Instant.parse(request.header("Sent")).isBefore(deniedAt.getOrDefault(call, Instant.MIN));
  }

  private static Reply stall() {
    CountDownLatch over = new CountDownLatch(1);
    CompletableFuture.delayedExecutor(
            2 * CLIENT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(over::countDown);
    return Reply.after(over, Reply.DROP);
  }
}
