package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Around the first pass of a request through the server's handlers. */
final class JettyAdvice {
  private static final WeakIdentityMap<Request, ServedRequest> SERVED = new WeakIdentityMap<>();

  private JettyAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.Argument(0) Request request) {
    ServedRequest served = Installed.engine().serving().beginHttp(new View(request));
    if (served != null) {
      Request core = Request.unWrap(request);
      request.addHttpStreamWrapper(stream -> new Watched(stream, core, served));
      SERVED.put(core, served);
    }
    return Dispatches.begin(served);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object begun) {
    Dispatches.end(begun);
  }

  private record View(Request request) implements Incoming {
    @Override
    public String method() {
      return request.getMethod();
    }

    @Override
    public String path() {
      return Objects.requireNonNullElse(request.getHttpURI().getCanonicalPath(), "");
    }

    @Override
    public List<String> header(String name) {
      return request.getHeaders().getValuesList(name);
    }

    @Override
    public Collection<String> headerNames() {
      return request.getHeaders().getFieldNamesCollection();
    }

    @Override
    public boolean keepsHeaders() {
      return true;
    }

    @Override
    public @Nullable String principal() {
      Request.AuthenticationState state = Request.getAuthenticationState(request);
      Principal user = state == null ? null : state.getUserPrincipal();
      return user == null ? null : user.getName();
    }
  }

  private static final class Watched extends HttpStream.Wrapper {
    private final Request request;
    private final ServedRequest served;

    Watched(HttpStream stream, Request request, ServedRequest served) {
      super(stream);
      this.request = request;
      this.served = served;
    }

    @Override
    public void send(
        MetaData.Request asked,
        MetaData.@Nullable Response head,
        boolean isLast,
        ByteBuffer content,
        Callback callback) {
      if (head != null) {
        served.answers(head.getStatus());
      }
      super.send(asked, head, isLast, content, callback);
    }

    @Override
    public void succeeded() {
      end();
      super.succeeded();
    }

    @Override
    public void failed(Throwable error) {
      end();
      super.failed(error);
    }

    private void end() {
      SERVED.remove(request);
      served.end();
    }
  }

  /** A servlet's later dispatches and its listeners run here, as does its first dispatch. */
  static final class Resuming {
    private Resuming() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Runnable enter(@Advice.FieldValue("_request") @Nullable Request request) {
      ServedRequest served = request == null ? null : SERVED.get(Request.unWrap(request));
      Frame current = served == null ? null : Frames.current();
      if (served == null || (current != null && current.isWithin(served.frame()))) {
        return null;
      }
      Object begun = Dispatches.begin(served);
      return () -> Dispatches.end(begun);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }

  /** An error has passed all filters, and Jetty is about to show an error page. */
  static final class Unhandled {
    private static final String PAGE_FOR_ALL = "org.eclipse.jetty.server.error_page.global";

    private Unhandled() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object handler,
        @Advice.Argument(0) Request request,
        @Advice.Argument(1) Response response,
        @Advice.Argument(2) Callback callback) {
      Throwable error = (Throwable) request.getAttribute(ErrorHandler.ERROR_EXCEPTION);
      Problem problem = Installed.engine().serving().problemOf(error);
      if (problem == null
          || response.getStatus() != 500
          || response.isCommitted()
          || isApplications(handler, request, error)) {
        return false;
      }
      response.setStatus(problem.status());
      problem.headers().forEach((name, value) -> response.getHeaders().put(name, value));
      response.write(true, ByteBuffer.wrap(problem.body()), callback);
      return true;
    }

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static boolean exit(@Advice.Enter boolean isAnswered, @Advice.Return boolean isHandled) {
      return isAnswered || isHandled;
    }

    private static boolean isApplications(Object handler, Request request, Throwable error) {
      String type = handler.getClass().getName();
      if (!type.startsWith("org.eclipse.jetty.") && !type.startsWith("org.springframework.boot.")) {
        return true;
      }
      return ErrorPages.call(handler, "getErrorPages") instanceof Map<?, ?> pages
          && (hasPagesForRanges(handler)
              || ErrorPages.isApplications(
                  pageFor(error, pages),
                  request.getContext().getAttribute(ErrorPages.SPRING_CONTEXT)));
    }

    /** Looks in Jetty's order. Its own method for that differs from version to version. */
    private static @Nullable String pageFor(Throwable error, Map<?, ?> pages) {
      List<String> keys = new ArrayList<>();
      for (Throwable link : Errors.chain(error)) {
        for (Class<?> type = link.getClass(); type != null; type = type.getSuperclass()) {
          keys.add(type.getName());
        }
      }
      keys.addAll(List.of("500", PAGE_FOR_ALL));
      return (String)
          keys.stream().map(pages::get).filter(Objects::nonNull).findFirst().orElse(null);
    }

    private static boolean hasPagesForRanges(Object handler) {
      try {
        Field ranges =
            handler
                .getClass()
                .getMethod("getErrorPages")
                .getDeclaringClass()
                .getDeclaredField("_errorPageList");
        ranges.setAccessible(true);
        return !((List<?>) ranges.get(handler)).isEmpty();
      } catch (ReflectiveOperationException absent) {
        return false;
      }
    }
  }
}
