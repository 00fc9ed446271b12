package dev.holdfire.agent.integration.trace;

import dev.holdfire.agent.engine.model.HarmlessStep;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.link.HoldfireTasks;
import dev.holdfire.agent.weave.hook.Hook;
import java.io.IOException;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The advice of the hooks on traces. It runs before the action, which may fail halfway. */
final class TraceAdvice {
  private static final String CONNECT_FAILED = "connect failed";
  private static final String READ_FAILED = "file read failed";

  /** The flag by which a {@code RandomAccessFile} is opened for reading only. */
  private static final int READ_ONLY = 1;

  private TraceAdvice() {}

  static Map<String, Hook.Handler> handlers() {
    return Map.of(
        CONNECT_FAILED,
        (error, unused) -> {
          Traces.connectFailed(error);
          return null;
        },
        READ_FAILED,
        (path, unused) -> {
          Traces.readsFile(path, HarmlessStep.FAILED_READ);
          return null;
        });
  }

  static final class LetsGo {
    private LetsGo() {}

    @Advice.OnMethodEnter
    static void enter() {
      HoldfireTasks.agent.letsGo();
    }
  }

  static final class Queues {
    private Queues() {}

    @Advice.OnMethodEnter
    static void enter() {
      HoldfireTasks.agent.queues();
    }
  }

  static final class Connects {
    private Connects() {}

    @Advice.OnMethodExit(onThrowable = Exception.class)
    static void exit(@Advice.Thrown @Nullable Throwable error) {
      if (error != null) {
        HoldfireLink.agent.handle(CONNECT_FAILED, error, null);
      }
    }
  }

  static final class ChangesFile {
    private ChangesFile() {}

    @Advice.OnMethodEnter
    static void enter() {
      HoldfireTasks.agent.opensFile("", true);
    }
  }

  static final class ReadsFile {
    private ReadsFile() {}

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(@Advice.Argument(0) Object path, @Advice.Thrown @Nullable Throwable error) {
      if (error == null) {
        HoldfireTasks.agent.opensFile(path, false);
      } else {
        HoldfireLink.agent.handle(READ_FAILED, path, null);
      }
    }
  }

  static final class OpensForRandomAccess {
    private OpensForRandomAccess() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Object path, @Advice.Argument(1) int mode) {
      HoldfireTasks.agent.opensFile(path, (mode & READ_ONLY) == 0);
    }
  }

  static final class OpensChannel {
    private OpensChannel() {}

    @Advice.OnMethodEnter
    static boolean enter(
        @Advice.Argument(0) @Nullable Object path, @Advice.Argument(1) Set<?> options) {
      boolean isForWriting =
          options.contains(StandardOpenOption.WRITE)
              || options.contains(StandardOpenOption.APPEND)
              || options.contains(StandardOpenOption.DELETE_ON_CLOSE);
      if (path != null) {
        HoldfireTasks.agent.opensFile(path, isForWriting);
      }
      return path != null && !isForWriting;
    }

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.Argument(0) Object path,
        @Advice.Enter boolean isRead,
        @Advice.Thrown @Nullable Throwable error) {
      if (isRead && error != null) {
        HoldfireLink.agent.handle(READ_FAILED, path, null);
      }
    }
  }
}
