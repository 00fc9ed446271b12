package dev.holdfire.agent.integration.client.http.jetty;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.CallbackAdvice;
import dev.holdfire.agent.integration.client.http.Sends;
import java.nio.channels.AsynchronousCloseException;
import java.util.concurrent.CancellationException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.transport.HttpExchange;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.util.IteratingCallback;
import org.jspecify.annotations.Nullable;

/** A conversation is one request, and each of its exchanges a sending. */
final class JettyAdvice {
  private JettyAdvice() {}

  private static @Nullable HttpSend sendOf(Request request) {
    return request instanceof HttpRequest own ? Sends.of(own.getConversation()) : null;
  }

  /** The request has no URI if its path is not a valid one, and is sent all the same. */
  private static String urlOf(Request request) {
    String query = request.getQuery() == null ? "" : "?" + request.getQuery();
    return request.getScheme()
        + "://"
        + request.getHost()
        + ":"
        + request.getPort()
        + request.getPath()
        + query;
  }

  static @Nullable String key(Request request) {
    return request.getHeaders().get(HttpSend.KEY_HEADER);
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This HttpExchange exchange) {
      HttpRequest request = exchange.getRequest();
      if (!SendFrames.isInsideWrite()
          || request.getConversation().getExchanges().size() > 1
          || request.getMethod().equals("CONNECT")) {
        return;
      }
      String url = urlOf(request);
      Sends.tag(
          request.getConversation(),
          Installed.engine()
              .clients()
              .http("jetty-client", request.getMethod(), url, key(request)));
    }
  }

  /** The application's listeners have had their say, and the first bytes go out next. */
  static final class Head {
    private Head() {}

    /** With false the sender stops here, until {@link SentContent} has it go on. */
    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned(typing = DYNAMIC)
    static @Nullable Boolean exit(
        @Advice.Argument(0) HttpExchange exchange,
        @Advice.FieldValue("contentSender") IteratingCallback sender,
        @Advice.Return boolean goesOn) {
      HttpSend send = goesOn ? sendOf(exchange.getRequest()) : null;
      return send == null ? null : SentContent.begin(exchange.getRequest(), send, sender::iterate);
    }
  }

  static final class Answer {
    private Answer() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) HttpExchange exchange) {
      HttpSend send = sendOf(exchange.getRequest());
      Response response = exchange.getResponse();
      if (send != null && response.getStatus() >= 200) {
        send.answered(response.getStatus(), response.getHeaders().get(HttpSend.REFUSAL_HEADER));
      }
    }
  }

  /** Every failure comes by here, before any listener hears of it. */
  static final class Ended {
    private Ended() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(
        @Advice.This HttpExchange exchange,
        @Advice.Argument(0) @Nullable Throwable error,
        @Advice.Return boolean isFirst) {
      HttpSend send = isFirst && error != null ? sendOf(exchange.getRequest()) : null;
      if (send == null || error == null) {
        return;
      }
      boolean isUnwanted =
          exchange.getResponse().getStatus() >= 200
              && (error instanceof AsynchronousCloseException
                  || error instanceof CancellationException);
      if (String.valueOf(error.getMessage()).startsWith("refused_stream_error")) {
        send.unprocessed(error);
      } else if (!isUnwanted) {
        send.failed(error);
      }
    }
  }

  static final class Callback {
    private Callback() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(0) Result result) {
      return CallbackAdvice.begin(sendOf(result.getRequest()));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      CallbackAdvice.end(entered);
    }
  }
}
