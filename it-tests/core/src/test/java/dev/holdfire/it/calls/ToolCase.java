package dev.holdfire.it.calls;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A far side, an argument that no other test uses, and the checks that tests of tools share. */
public abstract class ToolCase {
  protected final FarSide far = new FarSide();
  protected final String title = unique();

  /** The far side gets the call and loses its answer. */
  protected final Throwable lose(ThrowingCallable call) {
    far.losingAnswers(1);
    return thrown(UncheckedIOException.class, call);
  }

  /** The call is refused as a repeat, and reaches nothing. */
  protected final RepeatBlockedException refused(ThrowingCallable call) {
    return unsent(RepeatBlockedException.class, call);
  }

  /** The call fails with this error, and reaches nothing. */
  protected final <T extends Throwable> T unsent(Class<T> type, ThrowingCallable call) {
    int before = far.count();
    T error = thrown(type, call);
    assertThat(far.count()).as("requests at the far side").isEqualTo(before);
    return error;
  }

  /** The call returns, having reached the far side once. */
  protected final void runs(Runnable call) {
    int before = far.count();
    call.run();
    assertThat(far.count()).as("requests at the far side").isEqualTo(before + 1);
  }

  /** The agent refuses this repeat; without the agent it is a duplicate. */
  protected final void assertHeld(Runnable repeat) {
    if (guarded()) {
      refused(repeat::run);
    } else {
      runs(repeat);
    }
  }

  /** A repeat after a lost answer is held, and other calls and their repeats go through. */
  protected final void assertWrite(Consumer<String> tool) {
    String lost = unique();
    String next = unique();
    lose(() -> tool.accept(lost));
    assertHeld(() -> tool.accept(lost));
    runs(() -> tool.accept(next));
    runs(() -> tool.accept(next));
  }

  /** Failures are tried again up to the default cap, and another call goes through. */
  protected final void assertRead(Consumer<String> tool) {
    assertThat(triesOfAFailingCall(tool)).isEqualTo(guarded() ? 3 : 5);
    runs(() -> tool.accept(unique()));
  }

  /** Neither held nor capped. */
  protected final void assertNoTool(Consumer<String> method) {
    assertThat(triesOfAFailingCall(method)).isEqualTo(5);
  }

  /** How many of five identical calls reach a far side that loses every answer. */
  protected final int triesOfAFailingCall(Consumer<String> tool) {
    String argument = unique();
    int before = far.count();
    far.losingEveryAnswer();
    for (int i = 0; i < 5; i++) {
      thrown(RuntimeException.class, () -> tool.accept(argument));
    }
    far.losingAnswers(0);
    return far.count() - before;
  }

  protected static <T extends Throwable> T thrown(Class<T> type, ThrowingCallable call) {
    Throwable error = catchThrowable(call);
    assertThat(error).as("what the call threw").isInstanceOf(type);
    return type.cast(error);
  }

  protected static <T> T inScope(String tenant, Supplier<T> calls) {
    try (Holdfire.Scope unused = Holdfire.scope(tenant)) {
      return calls.get();
    }
  }

  protected static <T> T inRequest(String id, Supplier<T> calls) {
    try (Holdfire.Scope unused = Holdfire.request(id)) {
      return calls.get();
    }
  }

  protected static <T> CompletableFuture<T> onAnotherThread(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
  }
}
