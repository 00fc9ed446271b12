package dev.holdfire.agent.integration.host.tenant;

import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.logging.log4j.ThreadContext;
import org.jspecify.annotations.Nullable;

/** Reads {@link ThreadContext}, from the first time that a value is put there. */
final class Log4jAdvice {
  private static final List<MdcSource> SOURCES =
      MdcSource.register(
          new MdcSource.Context(ThreadContext::get, ThreadContext::put, ThreadContext::clearMap));

  private Log4jAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void exit(@Advice.Argument(0) @Nullable Object keyOrValues) {
    for (MdcSource source : SOURCES) {
      source.wasPut(keyOrValues);
    }
  }
}
