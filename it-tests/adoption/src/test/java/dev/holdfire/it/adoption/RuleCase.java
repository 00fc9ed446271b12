package dev.holdfire.it.adoption;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import java.util.function.Consumer;

/** Tells what a method is from how often it runs when every answer is lost. */
abstract class RuleCase {
  static final int AS_A_WRITE = 1;
  static final int AS_A_READ = 3;
  static final int AS_NO_TOOL = 5;

  static final FarSide FAR_SIDE = new FarSide().losingEveryAnswer();

  static String send(Object request) {
    return FAR_SIDE.send(String.valueOf(request));
  }

  /** Makes one call five times. */
  static int runs(Consumer<String> call) {
    String argument = Fork.unique();
    int before = FAR_SIDE.count();
    for (int i = 0; i < AS_NO_TOOL; i++) {
      Throwable unused = catchThrowable(() -> call.accept(argument));
    }
    return FAR_SIDE.count() - before;
  }

  /** What {@link #runs} gives for a tool, in this run of a test that goes both ways. */
  static int guarded(int runs) {
    return Fork.guarded() ? runs : AS_NO_TOOL;
  }
}
