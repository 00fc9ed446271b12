package dev.holdfire.agent.integration.client.service.openai;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import com.openai.core.http.HttpRequest;
import com.openai.core.http.HttpRequestBody;
import com.openai.core.http.HttpResponse;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Operation;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendContext;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.service.Futures;
import dev.holdfire.agent.log.Log;
import java.io.ByteArrayOutputStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import net.bytebuddy.asm.Advice.AssignReturned.ToReturned;
import org.jspecify.annotations.Nullable;

/** Tells inference from writes by the request, and answers the retry loop. */
final class OpenAiAdvice {
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  private static final WeakIdentityMap<HttpRequest, SendContext> PREPARED = new WeakIdentityMap<>();

  private OpenAiAdvice() {}

  private static @Nullable Send sendOf(HttpRequest request) {
    try {
      SendContext prepared = PREPARED.remove(request);
      SendContext origin = prepared != null ? prepared : Installed.engine().clients().here();
      return origin == null ? null : describe(request, origin);
    } catch (LinkageError otherVersion) {
      Log.warnOnce("openai-java is not protected: this version's requests cannot be read.");
      return null;
    }
  }

  private static Send describe(HttpRequest request, SendContext origin) {
    String path = String.join("/", request.pathSegments());
    return origin.request(
        "openai-java",
        request.method().name(),
        baseOf(request) + "/" + path,
        request.headers().values(IDEMPOTENCY_KEY).stream().findFirst().orElse(null),
        Operation.ofService(
            OpenAiOperations.isHarmless(path, () -> bodyOf(request))
                ? SendNature.HARMLESS
                : SendNature.WRITE,
            null));
  }

  /** Empty if reading the body would use it up. The client's own JSON can be read again. */
  private static byte[] bodyOf(HttpRequest request) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    HttpRequestBody body = request.body();
    if (body != null && body.repeatable()) {
      body.writeTo(bytes);
    }
    return bytes.toByteArray();
  }

  /** Not every version can give its URL, and in early ones only the transport knows the host. */
  private static String baseOf(HttpRequest request) {
    return Classes.readField(request, "baseUrl") instanceof String base
        ? base.replaceFirst("/+$", "")
        : "https://api.openai.com/v1";
  }

  private static SendOutcome outcomeOf(
      Send send, @Nullable Object response, @Nullable Throwable error) {
    return response instanceof HttpResponse answer
        ? send.outcomeOf(answer.statusCode())
        : send.outcomeOf(Objects.requireNonNull(error));
  }

  private static void finish(Send send, @Nullable Object response, @Nullable Throwable error) {
    send.ended(outcomeOf(send, response, error), error);
    send.close();
  }

  /** The asynchronous client sends from a pool, by when the tool may have returned. */
  static final class Prepare {
    private Prepare() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Return CompletableFuture<HttpRequest> prepared) {
      SendContext origin = Installed.engine().clients().here();
      if (origin != null) {
        var unused = prepared.thenAccept(request -> PREPARED.put(request, origin));
      }
    }
  }

  static final class Execute {
    private Execute() {}

    /** Returns the request, its send and the frame that this displaced; or null outside a write. */
    @Advice.OnMethodEnter(inline = false)
    @ToArguments(@ToArgument(value = 0, index = 0, typing = DYNAMIC))
    static @Nullable Object @Nullable [] enter(@Advice.Argument(0) HttpRequest request) {
      Send send = sendOf(request);
      if (send == null) {
        return null;
      }
      String key = send.derivedKey();
      HttpRequest keyed =
          key == null ? request : request.toBuilder().putHeader(IDEMPOTENCY_KEY, key).build();
      return new @Nullable Object[] {keyed, send, send.enterLayers()};
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @ToReturned(typing = DYNAMIC)
    @SuppressWarnings("FutureReturnValueIgnored") // The library gets it back under its own type.
    static @Nullable Object exit(
        @Advice.Enter @Nullable Object @Nullable [] entered,
        @Advice.Return @Nullable Object result,
        @Advice.Thrown @Nullable Throwable thrown) {
      if (entered == null || !(entered[1] instanceof Send send)) {
        return result;
      }
      send.leaveLayers((Frame) entered[2]);
      if (result instanceof CompletableFuture<?> future) {
        return Futures.observed(future, (response, error) -> finish(send, response, error));
      }
      finish(send, result, thrown);
      return result;
    }
  }

  static final class ShouldRetry {
    private ShouldRetry() {}

    @Advice.OnMethodExit(inline = false)
    @Advice.AssignReturned.AsScalar(skipOnDefaultValue = false)
    @ToReturned
    static boolean exit(@Advice.Argument(0) Object outcome, @Advice.Return boolean saysTheClient) {
      if (!saysTheClient || !(Frames.capture() instanceof Send send)) {
        return saysTheClient;
      }
      Throwable error = outcome instanceof Throwable thrown ? thrown : null;
      return send.mayResend(outcomeOf(send, outcome, error), error);
    }
  }
}
