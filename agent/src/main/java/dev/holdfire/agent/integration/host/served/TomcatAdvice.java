package dev.holdfire.agent.integration.host.served;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import java.io.IOException;
import java.io.PrintWriter;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.apache.catalina.Context;
import org.apache.catalina.connector.CoyoteAdapter;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.apache.tomcat.util.http.MimeHeaders;
import org.jspecify.annotations.Nullable;

/** Around each pass of a request through the container: the first, and each async dispatch. */
final class TomcatAdvice {
  private static final String NOTE = "dev.holdfire.served";

  private TomcatAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.Argument(0) Request request) {
    ServedRequest served = served(request);
    if (served == null) {
      served = Installed.engine().serving().beginHttp(new View(request));
      if (served != null) {
        request.setNote(NOTE, served);
      }
    }
    return Dispatches.begin(served);
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Object begun) {
    Dispatches.end(begun);
  }

  private static @Nullable ServedRequest served(@Nullable Object request) {
    return request instanceof Request own ? (ServedRequest) own.getNote(NOTE) : null;
  }

  private record View(Request request) implements Incoming {
    @Override
    public String method() {
      return request.getMethod();
    }

    @Override
    public String path() {
      return request.getDecodedRequestURI();
    }

    @Override
    public List<String> header(String name) {
      // One pass serves for none, one or many values. Every request that may write comes here.
      MimeHeaders all = request.getCoyoteRequest().getMimeHeaders();
      List<String> values = new ArrayList<>();
      for (int i = 0; i < all.size(); i++) {
        if (all.getName(i).equalsIgnoreCase(name)) {
          values.add(all.getValue(i).toString());
        }
      }
      return values;
    }

    @Override
    public Collection<String> headerNames() {
      return Collections.list(request.getHeaderNames());
    }

    @Override
    public boolean keepsHeaders() {
      return true;
    }

    @Override
    public @Nullable String principal() {
      Principal user = request.getPrincipal();
      return user == null ? null : user.getName();
    }
  }

  /** Listeners for reads, writes, timeouts and completion run here. */
  static final class Resuming {
    private Resuming() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(0) org.apache.coyote.Request request) {
      return Dispatches.begin(served(request.getNote(CoyoteAdapter.ADAPTER_NOTES)));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object begun) {
      Dispatches.end(begun);
    }
  }

  static final class Committing {
    private Committing() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.This org.apache.coyote.Response response, @Advice.Argument(0) boolean isCommitted) {
      org.apache.coyote.Request request = response.getRequest();
      ServedRequest served =
          isCommitted && request != null
              ? served(request.getNote(CoyoteAdapter.ADAPTER_NOTES))
              : null;
      if (served != null) {
        served.answers(response.getStatus());
      }
    }
  }

  static final class Recycling {
    private Recycling() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Request request) {
      ServedRequest served = served(request);
      if (served != null) {
        served.end();
      }
    }
  }

  /** An error has passed all filters, and Tomcat is about to look for an error page. */
  static final class Unhandled {
    private Unhandled() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) Request request,
        @Advice.Argument(1) Response response,
        @Advice.Argument(2) Throwable error) {
      Problem problem = Installed.engine().serving().problemOf(error);
      Context context = request.getContext();
      if (problem == null
          || context == null
          || response.isCommitted()
          || hasOwnPage(context, error)) {
        return false;
      }
      response.setSuspended(false);
      response.setAppCommitted(false);
      response.resetBuffer(true);
      byte[] body = problem.body();
      response.setStatus(problem.status());
      response.setContentLength(body.length);
      problem.headers().forEach(response::setHeader);
      try {
        PrintWriter writer = response.getReporter();
        if (writer == null) {
          return false;
        }
        response.setErrorReported();
        writer.write(new String(body, UTF_8));
        response.finishResponse();
      } catch (IOException callerHasGone) {
        // Tomcat has noted the failed connection.
      }
      return true;
    }

    /** Looks in Tomcat's order: the error, its cause, the status, and the page for all errors. */
    private static boolean hasOwnPage(Context context, Throwable error) {
      boolean isWrapper =
          Classes.descendsFrom(error.getClass(), name -> name.endsWith(".ServletException"));
      Throwable cause = isWrapper ? Objects.requireNonNullElse(error.getCause(), error) : error;
      String location =
          Stream.of(
                  context.findErrorPage(error),
                  context.findErrorPage(cause),
                  context.findErrorPage(500),
                  context.findErrorPage(0))
              .filter(Objects::nonNull)
              .map(ErrorPage::getLocation)
              .findFirst()
              .orElse(null);
      return ErrorPages.isApplications(location, ErrorPages.springContextOf(context));
    }
  }
}
