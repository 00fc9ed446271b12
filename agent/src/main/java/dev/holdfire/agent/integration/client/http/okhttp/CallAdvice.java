package dev.holdfire.agent.integration.client.http.okhttp;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Sends;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * One call that was created or started inside a write. Its interceptors may pass on the request
 * changed, more than once, or along with others, such as one for a token.
 */
final class CallAdvice {
  private static final WeakIdentityMap<Call, CallAdvice> CALLS = new WeakIdentityMap<>();

  /** Of a server's error, as an interceptor that tries again gets it back. */
  private static final int MAX_KEPT_BYTES = 64 * 1024;

  private final HttpSend original;
  private final boolean hasInterceptors;

  /** By method and path, so that a fail-over to another host is the same request. */
  private final Map<String, HttpSend> passedOn = new HashMap<>(2);

  private final Map<HttpSend, Kept> errorAnswers = new HashMap<>(0);

  private CallAdvice(HttpSend original, boolean hasInterceptors) {
    this.original = original;
    this.hasInterceptors = hasInterceptors;
  }

  private static void tag(Call call, OkHttpClient client) {
    if (!SendFrames.isInsideWrite() || CALLS.get(call) != null) {
      return;
    }
    Request request = call.request();
    HttpSend send =
        Installed.engine()
            .clients()
            .http("okhttp", request.method(), request.url().toString(), key(request));
    if (send != null) {
      Sends.tag(call, send);
      CALLS.put(call, new CallAdvice(send, !client.interceptors().isEmpty()));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized HttpSend sendOf(Request request, Request created) {
    HttpSend send = passedOn.get(target(request));
    if (send != null) {
      return send;
    }
    String url = request.url().toString();
    boolean isOriginal =
        target(request).equals(target(created))
            || (request.body() != null && request.body() == created.body());
    send = isOriginal ? original : original.sibling(request.method(), url, key(request));
    send.rewritten(request.method(), url, key(request));
    passedOn.put(target(request), send);
    return send;
  }

  /** An interceptor closes the answer before it tries again, so it is copied first. */
  private void keep(HttpSend send, Response response) {
    byte[] body;
    try {
      body = response.peekBody(MAX_KEPT_BYTES).bytes();
    } catch (IOException broken) {
      body = new byte[0];
    }
    Headers headers = response.headers().newBuilder().removeAll("Content-Length").build();
    Kept kept = new Kept(response.protocol(), response.code(), response.message(), headers, body);
    synchronized (this) {
      errorAnswers.put(send, kept);
    }
  }

  /** What the sending that cannot be repeated gave. */
  private synchronized Response again(HttpSend send, Request request) throws IOException {
    Kept kept = errorAnswers.get(send);
    if (kept == null && send.statusInstead() == 0) {
      throw send.refusal();
    }
    return (kept != null ? kept : Kept.bare(send.statusInstead())).answerTo(request);
  }

  private synchronized void ended(@Nullable Response response) {
    errorAnswers.clear();
    if (!original.isUntouched()) {
      return;
    }
    if (response != null && passedOn.isEmpty()) {
      // An interceptor has answered, and may have used another client to do so.
      original.answered(response.code(), response.header(HttpSend.REFUSAL_HEADER));
    } else {
      original.unsent();
    }
  }

  private static String target(Request request) {
    return request.method() + " " + request.url().encodedPath();
  }

  private static @Nullable String key(Request request) {
    return request.header(HttpSend.KEY_HEADER);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Kept(Protocol protocol, int code, String message, Headers headers, byte[] body) {
    static Kept bare(int code) {
      return new Kept(Protocol.HTTP_1_1, code, "", new Headers.Builder().build(), new byte[0]);
    }

    Response answerTo(Request request) {
      String type = headers.get("Content-Type");
      return new Response.Builder()
          .request(request)
          .protocol(protocol)
          .code(code)
          .message(message)
          .headers(headers)
          .body(ResponseBody.create(body, type == null ? null : MediaType.parse(type)))
          .build();
    }
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Call call, @Advice.FieldValue("client") OkHttpClient client) {
      tag(call, client);
    }
  }

  static final class Started {
    private Started() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Call call, @Advice.FieldValue("client") OkHttpClient client) {
      tag(call, client);
    }
  }

  static final class Ended {
    private Ended() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.This Call call, @Advice.Return @Nullable Response response) {
      CallAdvice tagged = CALLS.remove(call);
      if (tagged != null) {
        tagged.ended(response);
      }
    }
  }

  /** Around all that follows the application's interceptors. */
  static final class Proceed {
    private Proceed() {}

    /** Returns the response to give instead, or else the request that was bound before. */
    @Advice.OnMethodEnter(inline = false, skipOn = Response.class)
    static @Nullable Object enter(@Advice.Argument(0) Interceptor.Chain chain) throws IOException {
      CallAdvice tagged = CALLS.get(chain.call());
      if (tagged == null) {
        return Sends.bind(null);
      }
      Request request = chain.request();
      HttpSend send = tagged.sendOf(request, chain.call().request());
      return send.mayGoOut(request.method(), key(request))
          ? Sends.bind(send)
          : tagged.again(send, request);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned(index = 0, typing = DYNAMIC)
    @AssignReturned.ToThrown(index = 1, typing = DYNAMIC)
    static @Nullable Object @Nullable [] exit(
        @Advice.Argument(0) Interceptor.Chain chain,
        @Advice.Enter @Nullable Object entered,
        @Advice.Return @Nullable Response response,
        @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof Response kept) {
        return new @Nullable Object[] {kept, null};
      }
      HttpSend send = Sends.current();
      Sends.unbind(entered, error);
      if (send != null && error != null && send.statusInstead() > 0) {
        Response repeated = Kept.bare(send.statusInstead()).answerTo(chain.request());
        return new @Nullable Object[] {repeated, null};
      }
      CallAdvice tagged = send == null ? null : CALLS.get(chain.call());
      if (tagged != null
          && tagged.hasInterceptors
          && send != null
          && response != null
          && send.isHeld()) {
        tagged.keep(send, response);
      }
      return null;
    }
  }
}
