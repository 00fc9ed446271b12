package dev.holdfire.agent.integration.host.served;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.security.Principal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One exchange of the JDK's server, while its filters and its handler run. */
final class JdkExchange {
  /** By the stream of the response's body, which is all that the server's layers have in common. */
  private static final WeakIdentityMap<Object, ServedRequest> SERVED = new WeakIdentityMap<>();

  private final HttpExchange exchange;
  private final @Nullable ServedRequest served;
  private final @Nullable Object begun;

  private JdkExchange(HttpExchange exchange) {
    this.exchange = exchange;
    this.served = Installed.engine().serving().beginHttp(new View(exchange));
    if (served != null) {
      SERVED.put(exchange.getResponseBody(), served);
    }
    this.begun = Dispatches.begin(served);
  }

  static Object begin(Object exchange) {
    return new JdkExchange((HttpExchange) exchange);
  }

  /** An answer with no body ends here, since its handler need not close anything. */
  static void answers(Object body, int status, long length) {
    ServedRequest served = SERVED.get(body);
    if (served != null) {
      served.answers(status);
      if (status >= 200 && (length < 0 || status == 204 || status == 304)) {
        end(body);
      }
    }
  }

  static void end(Object body) {
    ServedRequest served = SERVED.remove(body);
    if (served != null) {
      served.end();
    }
  }

  /** Returns whether the error has been answered. After any other, the server hangs up. */
  boolean returned(@Nullable Throwable error) {
    Dispatches.end(begun);
    if (error == null) {
      return false;
    }
    if (served != null) {
      served.end(false);
    }
    Problem problem = Installed.engine().serving().problemOf(error);
    if (problem == null || exchange.getResponseCode() != -1) {
      return false;
    }
    byte[] body = problem.body();
    problem.headers().forEach(exchange.getResponseHeaders()::set);
    try (exchange) {
      exchange.sendResponseHeaders(problem.status(), body.length);
      exchange.getResponseBody().write(body);
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  /** It holds the exchange weakly, or one that is never answered would stay in the map. */
  private static final class View implements Incoming {
    private final WeakReference<HttpExchange> exchange;
    private final String method;
    private final String path;
    private final Headers headers;

    View(HttpExchange exchange) {
      this.exchange = new WeakReference<>(exchange);
      this.method = exchange.getRequestMethod();
      this.path = exchange.getRequestURI().getPath();
      this.headers = exchange.getRequestHeaders();
    }

    @Override
    public String method() {
      return method;
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public List<String> header(String name) {
      return Objects.requireNonNullElse(headers.get(name), List.of());
    }

    @Override
    public Collection<String> headerNames() {
      return headers.keySet();
    }

    @Override
    public boolean keepsHeaders() {
      return true;
    }

    @Override
    public @Nullable String principal() {
      HttpExchange alive = exchange.get();
      Principal user = alive == null ? null : alive.getPrincipal();
      return user == null ? null : user.getName();
    }
  }
}
