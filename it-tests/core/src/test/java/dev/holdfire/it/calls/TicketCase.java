package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One tool of each kind, with a body that a test can script. */
abstract class TicketCase extends ToolCase {
  final String key = unique();

  /** What each run of a body saw, in order. */
  final List<Seen> seen = new CopyOnWriteArrayList<>();

  private final Queue<Runnable> script = new ConcurrentLinkedQueue<>();

  @Mutating
  String create(String title) {
    return send(title);
  }

  @Mutating
  String createOnce(@IdempotencyKey String key, String title) {
    return send(title);
  }

  @Mutating(idempotent = true)
  String upsert(String title) {
    return send(title);
  }

  @ReadOnly
  String find(String title) {
    return send(title);
  }

  /** The body of every tool: it tells the far side, then takes the next step of the script. */
  final String send(String request) {
    Invocation call = Invocation.current();
    seen.add(new Seen(call.id(), call.attempt(), call.key(), call.remaining()));
    String answer = far.send(request);
    Runnable step = script.poll();
    if (step != null) {
      step.run();
    }
    return answer;
  }

  final void nextRun(Runnable step) {
    script.add(step);
  }

  final void nextRunThrows(RuntimeException error) {
    nextRun(
        () -> {
          throw error;
        });
  }

  /** The far side gets the call and turns it down. */
  final NotAppliedException reject(ThrowingCallable call) {
    nextRunThrows(new NotAppliedException("rejected"));
    return thrown(NotAppliedException.class, call);
  }

  final String firstId() {
    return seen.get(0).id();
  }

  final void assertOneInvocation(Integer... attempts) {
    assertThat(seen).extracting(Seen::id).containsOnly(firstId());
    assertThat(seen).extracting(Seen::attempt).containsExactly(attempts);
  }

  final Running start(Supplier<String> call) {
    return start(call, () -> {});
  }

  /** Returns once the call, on another thread, has reached the far side. */
  final Running start(Supplier<String> call, Runnable ending) {
    Gate gate = new Gate(1);
    nextRun(
        () -> {
          gate.pass();
          ending.run();
        });
    CompletableFuture<String> result = onAnotherThread(call);
    gate.awaitArrivals();
    return new Running(gate, result);
  }

  record Seen(String id, int attempt, String key, Duration remaining) {}

  record Running(Gate gate, CompletableFuture<String> result) {
    String finish() {
      gate.open();
      return result.join();
    }
  }
}
