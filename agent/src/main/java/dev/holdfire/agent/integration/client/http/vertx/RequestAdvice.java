package dev.holdfire.agent.integration.client.http.vertx;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.policy.Resends;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.CallbackAdvice;
import dev.holdfire.agent.integration.client.http.Sends;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.http.StreamResetException;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** A request belongs to the call that asks the client for it, on whatever thread it is written. */
final class RequestAdvice {
  private static final String SOURCE = "vertx";

  private final HttpSend send;

  /** The pool's own work serves other callers too, so it runs outside the frames. */
  private final @Nullable Frame displaced = Frames.resume(null);

  private RequestAdvice(HttpSend send) {
    this.send = send;
  }

  private static @Nullable RequestAdvice begin(RequestOptions options) {
    if (!SendFrames.isInsideWrite()) {
      return null;
    }
    String method = options.getMethod().name();
    HttpSend redirected = Sends.current();
    if (redirected != null
        && redirected.layered().source().equals(SOURCE)
        && Resends.isReading(method)) {
      Sends.bind(null);
      return new RequestAdvice(redirected);
    }
    MultiMap headers = options.getHeaders();
    String key = headers == null ? null : headers.get(HttpSend.KEY_HEADER);
    HttpSend send = Installed.engine().clients().http(SOURCE, method, urlOf(options), key);
    return send == null ? null : new RequestAdvice(send);
  }

  /** It lacks what the client's defaults supply, until the request is written. */
  private static String urlOf(RequestOptions options) {
    return (Objects.equals(options.isSsl(), true) ? "https://" : "http://")
        + Objects.requireNonNullElse(options.getHost(), "")
        + (options.getPort() == null ? "" : ":" + options.getPort())
        + options.getURI();
  }

  private void connected(AsyncResult<HttpClientRequest> result) {
    if (result.succeeded()) {
      Sends.tag(result.result(), send);
    } else {
      send.failed(result.cause());
    }
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(0) RequestOptions options) {
      return begin(options);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned
    static @Nullable Future<HttpClientRequest> exit(
        @Advice.Enter @Nullable Object entered,
        @Advice.Return @Nullable Future<HttpClientRequest> request) {
      if (!(entered instanceof RequestAdvice begun)) {
        return null;
      }
      try {
        if (request == null) {
          begun.send.unsent();
          return null;
        }
        Handler<AsyncResult<HttpClientRequest>> first = begun::connected;
        return request.andThen(first);
      } finally {
        Frames.restore(begun.displaced);
      }
    }
  }

  /** Only version 4 has this form. */
  static final class CreatedForHandler {
    private CreatedForHandler() {}

    /** Returns the handler to use, and what has begun. */
    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(value = 1, index = 0, typing = DYNAMIC))
    static Object @Nullable [] enter(
        @Advice.Argument(0) RequestOptions options,
        @Advice.Argument(1) Handler<AsyncResult<HttpClientRequest>> handler) {
      RequestAdvice begun = begin(options);
      if (begun == null) {
        return null;
      }
      Handler<AsyncResult<HttpClientRequest>> told =
          result -> {
            begun.connected(result);
            handler.handle(result);
          };
      return new Object[] {Continuations.inFrames(begun.displaced, told), begun};
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter Object @Nullable [] entered) {
      if (entered != null && entered[1] instanceof RequestAdvice begun) {
        Frames.restore(begun.displaced);
      }
    }
  }

  /** The client follows a redirect from here, and the read after a 303 is part of the write. */
  static final class Answer {
    private Answer() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.This HttpClientRequest request, @Advice.Argument(0) HttpClientResponse response) {
      HttpSend send = Sends.of(request);
      if (send != null) {
        send.answered(response.statusCode(), response.getHeader(HttpSend.REFUSAL_HEADER));
        Sends.bind(response.statusCode() == 303 && request.isFollowRedirects() ? send : null);
      }
      return CallbackAdvice.begin(send);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      if (entered != null) {
        Sends.bind(null);
        CallbackAdvice.end(entered);
      }
    }
  }

  static final class Failure {
    private Failure() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.This HttpClientRequest request,
        @Advice.FieldValue("reset") @Nullable Throwable ownReset,
        @Advice.Argument(0) Throwable error) {
      HttpSend send = Sends.of(request);
      // A stream that was reset fails once more as it closes, and the application gets the first.
      if (send == null || request.response().failed()) {
        return null;
      }
      boolean isUnwanted =
          ownReset != null && request.response().succeeded() && !Errors.gaveUpWaiting(error);
      if (ownReset == null
          && error instanceof StreamResetException reset
          && reset.getCode() == Sends.REFUSED_STREAM) {
        send.unprocessed(error);
      } else if (!isUnwanted) {
        send.failed(error);
      }
      return CallbackAdvice.begin(send);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      CallbackAdvice.end(entered);
    }
  }

  static final class Callback {
    private Callback() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.FieldValue("request") Object request) {
      return CallbackAdvice.begin(Sends.of(request));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      CallbackAdvice.end(entered);
    }
  }
}
