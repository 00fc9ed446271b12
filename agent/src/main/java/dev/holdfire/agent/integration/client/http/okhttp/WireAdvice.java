package dev.holdfire.agent.integration.client.http.okhttp;

import dev.holdfire.agent.engine.send.HttpBody.Source;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.integration.client.http.Sends;
import java.io.IOException;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** What happens below the application's interceptors, to the request that the thread has bound. */
final class WireAdvice {
  /** What to write in place of the body, from the request's head to its answer. */
  private static final ThreadLocal<@Nullable Source> BODY = new ThreadLocal<>();

  private WireAdvice() {}

  static void writeTo(RequestBody body, BufferedSink sink, Object interceptor) throws IOException {
    Source instead = Sends.current() == null ? null : BODY.get();
    if (instead == null) {
      body.writeTo(sink);
    } else {
      BODY.remove();
      instead.writeTo(sink.outputStream());
    }
  }

  static boolean recovers(boolean clientWould, Object interceptor) {
    return Sends.mayResend(clientWould);
  }

  /** Redirects and challenges come by here too, and leave no doubt. */
  static @Nullable Request followsUp(@Nullable Request next, Object interceptor) {
    HttpSend send = next == null ? null : Sends.current();
    if (next == null || send == null || !send.isInDoubt()) {
      return next;
    }
    RequestBody body = next.body();
    return (body != null && body.isOneShot()) || send.mayResend() ? next : null;
  }

  /** The last place, so that no interceptor's own key or signature comes after. */
  static final class Head {
    private Head() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(0))
    static @Nullable Request enter(
        @Advice.This Object exchange, @Advice.Argument(0) Request request) throws IOException {
      HttpSend send = Sends.current();
      if (send == null) {
        return null;
      }
      String method = request.method();
      String key = request.header(HttpSend.KEY_HEADER);
      RequestBody body = request.body();
      if (send.comparesBody(method) && (body == null || !body.isDuplex())) {
        BODY.set(Bodies.of(body).announce(send, method, key));
      }
      Map<String, String> headers = send.sendingUnlessStopped(method, key);
      Sends.tag(exchange, send);
      if (headers.isEmpty()) {
        return null;
      }
      Request.Builder marked = request.newBuilder();
      headers.forEach(marked::header);
      return marked.build();
    }
  }

  static final class Answer {
    private Answer() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Return @Nullable Response response, @Advice.Thrown @Nullable Throwable error) {
      HttpSend send = Sends.current();
      if (send == null) {
        return;
      }
      BODY.remove();
      if (error instanceof ConnectionShutdownException
          || (error instanceof StreamResetException reset
              && reset.errorCode == ErrorCode.REFUSED_STREAM)) {
        send.unprocessed(error);
      } else if (error != null) {
        send.failed(error);
      } else if (response != null) {
        send.answered(response.code(), response.header(HttpSend.REFUSAL_HEADER));
      }
    }
  }

  static final class Body {
    private Body() {}

    @Advice.OnMethodExit(inline = false, onThrowable = IOException.class)
    static void exit(
        @Advice.FieldValue("this$0") Object exchange, @Advice.Thrown @Nullable Throwable error) {
      HttpSend send = error == null ? null : Sends.of(exchange);
      if (send != null && error != null) {
        send.failed(error);
      }
    }
  }
}
