package dev.holdfire.agent.integration.client.retrofit;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.log.Log;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Remembers which write has made a request, until the request is sent. */
final class LateRequestAdvice {
  private static final WeakIdentityMap<Object, Call> MAKERS = new WeakIdentityMap<>();

  private LateRequestAdvice() {}

  private static @Nullable Call writeHere() {
    Call call = Call.nearestTo(Frames.current());
    return call != null && call.tool().isDeclaredWrite() ? call : null;
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object request) {
      Call write = writeHere();
      if (write != null && write.bodyRun() == null) {
        MAKERS.put(request, write);
      }
    }
  }

  static final class Cloned {
    private Cloned() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object request, @Advice.Return Object clone) {
      Call maker = MAKERS.get(request);
      if (maker != null) {
        MAKERS.put(clone, maker);
      }
    }
  }

  static final class Sent {
    private Sent() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object request) {
      Call maker = MAKERS.remove(request);
      if (maker != null && maker.isClosed() && writeHere() == null) {
        Log.warnOnce(
            maker.tool().signature()
                + " is not protected: its Retrofit request is sent after it has returned. Return a"
                + " Call, a CompletableFuture or a type of RxJava 3, or mark the method that sends it.");
      }
    }
  }
}
