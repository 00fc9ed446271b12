package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.heap.WeakIdentityMap;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The servers with sessions ignore a cancellation, and send an answer that the client drops. This
 * ties such a notification to the dispatch of its request.
 */
final class CancellationAdvice {
  private static final WeakIdentityMap<Object, Map<String, Cancellation>> RUNNING =
      new WeakIdentityMap<>();

  private CancellationAdvice() {}

  private record Cancellation(CompletableFuture<Boolean> arrived) {}

  /** On the methods through which a session takes a message. */
  @Advice.OnMethodExit(inline = false)
  @AssignReturned.ToReturned
  static Mono<Void> exit(
      @Advice.This Object session,
      @Advice.Argument(0) @Nullable Object message,
      @Advice.Return Mono<Void> handling) {
    if (message instanceof JSONRPCRequest request && "tools/call".equals(request.method())) {
      return cancellable(session, String.valueOf(request.id()), handling);
    }
    if (message instanceof JSONRPCNotification notice
        && "notifications/cancelled".equals(notice.method())
        && notice.params() instanceof Map<?, ?> params) {
      Map<String, Cancellation> running = RUNNING.get(session);
      Cancellation cancellation =
          running == null ? null : running.get(String.valueOf(params.get("requestId")));
      if (cancellation != null) {
        cancellation.arrived.complete(true);
      }
    }
    return handling;
  }

  /** The same work, which runs the action if the request that it is part of is cancelled. */
  static <R> Mono<R> onCancellation(Mono<R> work, Runnable action) {
    return Mono.deferContextual(
        context -> {
          context
              .<Cancellation>getOrEmpty(Cancellation.class)
              .ifPresent(
                  cancellation -> {
                    var unused = cancellation.arrived.thenRun(action);
                  });
          return work;
        });
  }

  private static Mono<Void> cancellable(Object session, String id, Mono<Void> handling) {
    Map<String, Cancellation> running = RUNNING.computeIfAbsent(session, ConcurrentHashMap::new);
    Cancellation cancellation = new Cancellation(new CompletableFuture<>());
    return handling
        .doFirst(() -> running.put(id, cancellation))
        .doFinally(signal -> running.remove(id, cancellation))
        .contextWrite(context -> context.put(Cancellation.class, cancellation));
  }
}
