package dev.holdfire.agent.integration.client.http.feign;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import feign.AsyncClient;
import feign.Client;
import feign.Request;
import feign.Response;
import feign.RetryableException;
import feign.Retryer;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Feign clones its retryer for each call. Inside a write, the clone is wrapped to hold our state.
 */
final class FeignAdvice {
  private static final ThreadLocal<@Nullable GuardedRetryer> CURRENT = new ThreadLocal<>();

  private FeignAdvice() {}

  static Retryer cloned(Retryer retryer, Object handler) {
    if (!SendFrames.isInsideWrite()) {
      return retryer;
    }
    GuardedRetryer guarded = new GuardedRetryer(retryer);
    CURRENT.set(guarded);
    return guarded;
  }

  static Response execute(Client client, Request request, Request.Options options, Object handler)
      throws IOException {
    HttpSend send = sending(request);
    if (send == null) {
      return client.execute(request, options);
    }
    Frame displaced = send.layered().enterLayers();
    try {
      Response response = client.execute(request, options);
      send.layersEnded(response.status(), null);
      return response;
    } catch (IOException | RuntimeException error) {
      send.layersEnded(0, error);
      throw error;
    } finally {
      send.layered().leaveLayers(displaced);
    }
  }

  static <C> CompletableFuture<Response> executeAsync(
      AsyncClient<C> client,
      Request request,
      Request.Options options,
      Optional<C> context,
      Object handler) {
    HttpSend send;
    try {
      send = sending(request);
    } catch (IOException stopped) {
      return CompletableFuture.failedFuture(stopped);
    }
    if (send == null) {
      return client.execute(request, options, context);
    }
    CompletableFuture<Response> answer;
    Frame displaced = send.layered().enterLayers();
    try {
      answer = client.execute(request, options, context);
    } finally {
      send.layered().leaveLayers(displaced);
    }
    return answer.whenComplete(
        (response, error) -> send.layersEnded(response == null ? 0 : response.status(), error));
  }

  /** The client below adds any derived key, after all interceptors. */
  private static @Nullable HttpSend sending(Request request) throws IOException {
    GuardedRetryer retryer = CURRENT.get();
    if (retryer == null) {
      return null;
    }
    String method = request.httpMethod().name();
    String key =
        request.headers().entrySet().stream()
            .filter(header -> header.getKey().equalsIgnoreCase(HttpSend.KEY_HEADER))
            .map(header -> String.join(",", header.getValue()))
            .findFirst()
            .orElse(null);
    HttpSend send = retryer.send;
    if (send == null) {
      send = Installed.engine().clients().http("feign", method, request.url(), key);
      retryer.send = send;
    }
    if (send != null) {
      send.sendingUnlessStopped(method, key);
    }
    return send;
  }

  private static @Nullable Object bind(@Nullable Object retryer) {
    GuardedRetryer earlier = CURRENT.get();
    if (earlier != null || retryer instanceof GuardedRetryer) {
      CURRENT.set(retryer instanceof GuardedRetryer guarded ? guarded : null);
    }
    return earlier;
  }

  private static final class GuardedRetryer implements Retryer {
    private final Retryer configured;
    private volatile @Nullable HttpSend send;

    GuardedRetryer(Retryer configured) {
      this.configured = configured;
    }

    /** Asked first, since the configured one waits out its back-off before it answers. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void continueOrPropagate(RetryableException error) {
      HttpSend sent = send;
      if (sent != null && configured != NEVER_RETRY) {
        // The body may have broken off since the status came.
        sent.layersEnded(error.status(), error.getCause());
        if (!sent.mayResend()) {
          throw error;
        }
      }
      configured.continueOrPropagate(error);
    }

    @Override
    public Retryer clone() {
      return configured.clone();
    }

    void close() {
      HttpSend sent = send;
      if (sent != null) {
        sent.layered().close();
      }
    }
  }

  static final class Invoke {
    private Invoke() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter() {
      return bind(null);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object earlier, @Advice.Return @Nullable Object result) {
      if (bind(earlier) instanceof GuardedRetryer retryer) {
        if (result instanceof CompletableFuture<?> future) {
          var unused = future.whenComplete((value, error) -> retryer.close());
        } else {
          retryer.close();
        }
      }
    }
  }

  /** Later attempts begin on other threads. */
  static final class AsyncAttempt {
    private AsyncAttempt() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(2) Object retryer) {
      return bind(retryer);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object earlier) {
      bind(earlier);
    }
  }
}
