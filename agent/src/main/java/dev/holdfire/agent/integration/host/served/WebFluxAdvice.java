package dev.holdfire.agent.integration.host.served;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.reactive.reactor.ReactorType;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** Around the assembly of all that a request runs. Advice that returns null changes nothing. */
final class WebFluxAdvice {
  private WebFluxAdvice() {}

  @Advice.OnMethodExit(inline = false)
  @Advice.AssignReturned.ToReturned
  static @Nullable Mono<?> exit(
      @Advice.Argument(0) ServerHttpRequest request,
      @Advice.Argument(1) ServerHttpResponse response,
      @Advice.Return Mono<?> work) {
    ServedRequest served = Installed.engine().serving().beginHttp(new View(request));
    if (served == null) {
      return null;
    }
    response.beforeCommit(
        () -> {
          HttpStatusCode status = response.getStatusCode();
          served.answers(status == null ? 200 : status.value());
          return Mono.empty();
        });
    Object inFrame =
        ReactorType.MONO.create(
            relay -> relay.open(new SubscriptionBoundary(served.frame(), Frames.current()), work));
    return ((Mono<?>) inFrame).doFinally(signal -> served.end(signal != SignalType.ON_ERROR));
  }

  private static final class View implements Incoming {
    private final ServerHttpRequest request;
    private @Nullable Map<String, List<String>> copy;

    View(ServerHttpRequest request) {
      this.request = request;
    }

    @Override
    public String method() {
      return request.getMethod().name();
    }

    @Override
    public String path() {
      return Objects.requireNonNullElse(request.getURI().getRawPath(), "");
    }

    @Override
    public List<String> header(String name) {
      return request.getHeaders().getFirst(name) == null
          ? List.of()
          : all().getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }

    @Override
    public Collection<String> headerNames() {
      return all().keySet();
    }

    /** Spring 6 and 7 share no other method that gives all values of one name. */
    private Map<String, List<String>> all() {
      if (copy == null) {
        Map<String, List<String>> all = new HashMap<>();
        request
            .getHeaders()
            .forEach((name, values) -> all.put(name.toLowerCase(Locale.ROOT), values));
        copy = all;
      }
      return copy;
    }
  }

  /** An error has reached Spring Boot's error page, or has passed all handlers. */
  static final class Unhandled {
    private Unhandled() {}

    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Mono<?> enter(
        @Advice.This Object handler, @Advice.AllArguments Object[] arguments) {
      ServerHttpResponse response = ((ServerWebExchange) arguments[0]).getResponse();
      Throwable error = (Throwable) arguments[arguments.length - 1];
      Problem problem = Installed.engine().serving().problemOf(error);
      if (problem == null
          || !handler.getClass().getName().startsWith("org.springframework.")
          || hasOwnStatus(error)
          || !response.setStatusCode(HttpStatusCode.valueOf(problem.status()))) {
        return null;
      }
      byte[] body = problem.body();
      problem.headers().forEach(response.getHeaders()::set);
      response.getHeaders().setContentLength(body.length);
      return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.ToReturned
    static @Nullable Mono<?> exit(@Advice.Enter @Nullable Mono<?> answer) {
      return answer;
    }

    /** The application has wrapped the refusal to choose a status, which Boot's page shows. */
    private static boolean hasOwnStatus(Throwable error) {
      return error instanceof ErrorResponse
          || error.getClass().isAnnotationPresent(ResponseStatus.class);
    }
  }
}
