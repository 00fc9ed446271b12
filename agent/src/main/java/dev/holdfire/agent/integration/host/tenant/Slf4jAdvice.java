package dev.holdfire.agent.integration.host.tenant;

import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Reads {@link MDC}, from the first time that a value is put there. */
final class Slf4jAdvice {
  private static final List<MdcSource> SOURCES =
      MdcSource.register(new MdcSource.Context(MDC::get, MDC::put, MDC::clear));

  private Slf4jAdvice() {}

  @Advice.OnMethodExit(inline = false)
  static void exit(@Advice.Argument(0) @Nullable Object keyOrValues) {
    for (MdcSource source : SOURCES) {
      source.wasPut(keyOrValues);
    }
  }
}
