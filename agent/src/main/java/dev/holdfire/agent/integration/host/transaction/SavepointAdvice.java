package dev.holdfire.agent.integration.host.transaction;

import dev.holdfire.agent.integration.Installed;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Reports savepoints. The status of a {@code NESTED} transaction stands for the one it holds. */
final class SavepointAdvice {
  private SavepointAdvice() {}

  static final class Create {
    private Create() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object status, @Advice.Return @Nullable Object savepoint) {
      if (savepoint != null) {
        Installed.engine().transactions().savepointSet(status, savepoint);
      }
    }
  }

  static final class RollBack {
    private RollBack() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Argument(0) @Nullable Object savepoint, @Advice.Thrown @Nullable Throwable error) {
      if (savepoint != null) {
        Installed.engine().transactions().rolledBackTo(savepoint, error == null);
      }
    }
  }

  static final class RollBackNested {
    private RollBackNested() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.This Object status, @Advice.Thrown @Nullable Throwable error) {
      Installed.engine().transactions().rolledBackTo(status, error == null);
    }
  }
}
