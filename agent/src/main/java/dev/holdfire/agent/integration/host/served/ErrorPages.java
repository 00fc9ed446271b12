package dev.holdfire.agent.integration.host.served;

import java.util.Collections;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells an error page of the application's from the one that Spring Boot gives every application.
 */
public final class ErrorPages {
  /** The attribute of a servlet context that holds Spring's application context. */
  public static final String SPRING_CONTEXT =
      "org.springframework.web.context.WebApplicationContext.ROOT";

  private ErrorPages() {}

  /** Boot leaves its controller out if the application has one of its own. */
  public static boolean isApplications(@Nullable String location, @Nullable Object springContext) {
    if (location == null || springContext == null) {
      return location != null;
    }
    if (!Objects.equals(call(springContext, "containsBean", "basicErrorController"), true)) {
      return true;
    }
    Object environment = call(springContext, "getEnvironment");
    Object path =
        Stream.of("spring.web.error.path", "server.error.path", "error.path")
            .map(property -> call(environment, "getProperty", property))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("/error");
    return !location.endsWith(path.toString());
  }

  /** Takes a container's context or a servlet request. */
  public static @Nullable Object springContextOf(Object inServletContext) {
    return call(call(inServletContext, "getServletContext"), "getAttribute", SPRING_CONTEXT);
  }

  /** Calls a public method whose class differs between versions. Null if there is none. */
  public static @Nullable Object call(@Nullable Object target, String method, String... arguments) {
    Class<?>[] types = Collections.nCopies(arguments.length, String.class).toArray(Class<?>[]::new);
    try {
      return target == null
          ? null
          : target.getClass().getMethod(method, types).invoke(target, (Object[]) arguments);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
