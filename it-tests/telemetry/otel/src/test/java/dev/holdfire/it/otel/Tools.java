package dev.holdfire.it.otel;

import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.retry.support.RetryTemplate;
import reactor.core.publisher.Mono;

/** Tools that make spans of their own, and one request that uses them all. */
final class Tools {
  private final Tracer tracer;
  private int tickets;
  private int payments;

  Tools(Tracer tracer) {
    this.tracer = tracer;
  }

  /** Prints how many tickets were made. */
  void serve() {
    within("request", this::request);
    within("next request", () -> null);
    System.out.print("tickets=" + tickets);
  }

  private Void request() {
    RetryTemplate retry = RetryTemplate.builder().maxAttempts(3).noBackoff().build();
    attempt(() -> retry.execute(context -> createTicket()));
    attempt(this::createTicket);

    CompletableFuture<String> answer = new CompletableFuture<>();
    CompletableFuture<String> uploaded = upload(answer);
    within("while uploading", () -> null);
    CompletableFuture.runAsync(() -> answer.complete("stored")).join();
    uploaded.join();

    reserve().map(seat -> within("after reserving", () -> seat)).block();
    onboard();
    within("execute_tool pay", () -> retry.execute(context -> pay()));
    within("execute_tool other", this::checkQuota);
    intercepted(new Bank()).refund();
    return null;
  }

  @Mutating
  String createTicket() {
    tickets++;
    within("POST /tickets", () -> null);
    throw new UncheckedIOException(new SocketTimeoutException());
  }

  @Mutating
  CompletableFuture<String> upload(CompletableFuture<String> answer) {
    within("PUT /files", () -> null);
    return answer;
  }

  @Mutating
  Mono<String> reserve() {
    within("GET /token", () -> null);
    return Mono.fromCallable(() -> within("POST /seats", () -> "12A"));
  }

  @Mutating
  void onboard() {
    CompletableFuture.supplyAsync(this::checkQuota).join();
  }

  @ReadOnly
  String checkQuota() {
    return "enough";
  }

  @Mutating
  String pay() {
    if (++payments == 1) {
      throw new NotAppliedException("busy");
    }
    return "paid";
  }

  public interface Refunds {
    @Mutating
    String refund();
  }

  final class Bank implements Refunds {
    @Override
    public String refund() {
      return within("POST /refunds", () -> "refunded");
    }
  }

  /** Only the call itself shows that this proxy has an implementation behind it. */
  private Refunds intercepted(Refunds target) {
    InvocationHandler handler =
        (proxy, method, arguments) -> within("interceptor", () -> method.invoke(target));
    return (Refunds)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Refunds.class}, handler);
  }

  <T> T within(String name, Callable<T> work) {
    Span span = tracer.spanBuilder(name).startSpan();
    try (Scope unused = span.makeCurrent()) {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    } finally {
      span.end();
    }
  }

  private static void attempt(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException expected) {
      // The spans tell what happened.
    }
  }
}
