package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.integration.Installed;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * In a WAR, a filter shows Spring Boot's error page. A refusal goes on to the container instead.
 */
final class ErrorPageFilterAdvice {
  private ErrorPageFilterAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static void enter(
      @Advice.FieldValue("global") @Nullable String pageForAll,
      @Advice.FieldValue("exceptions") Map<Class<?>, String> pages,
      @Advice.Argument(0) Object request,
      @Advice.Argument(3) Throwable error)
      throws Throwable {
    if (Installed.engine().serving().problemOf(error) != null
        && pages.keySet().stream().noneMatch(type -> type.isInstance(error))
        && !ErrorPages.isApplications(pageForAll, ErrorPages.springContextOf(request))) {
      throw error;
    }
  }
}
