package dev.holdfire.agent.integration.client.http.netty;

import static reactor.netty.NettyPipeline.ReactiveBridge;

import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Sends;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientRequest;
import reactor.util.context.Context;

/**
 * Each subscription makes a handler, which is one request; each connection that it gets, a sending.
 */
final class NettyAdvice {
  /** From the handler's constructor to the subscription, a few lines later. */
  private static final ThreadLocal<@Nullable HttpSend> CREATED = new ThreadLocal<>();

  private NettyAdvice() {}

  static <T> CoreSubscriber<T> subscribes(CoreSubscriber<T> subscriber, Object mono) {
    HttpSend send = CREATED.get();
    if (send == null) {
      return subscriber;
    }
    CREATED.remove();
    return new Watched<>(subscriber, send);
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(
        @Advice.This Object handler,
        @Advice.FieldValue("method") HttpMethod method,
        @Advice.FieldValue("toURI") Object url) {
      if (SendFrames.isInsideWrite()) {
        // The application's headers are not known until the request goes out.
        HttpSend send =
            Installed.engine().clients().http("reactor-netty", method.name(), url.toString(), null);
        Sends.tag(handler, send);
        CREATED.set(send);
      }
    }
  }

  static final class Connected {
    private Connected() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object handler, @Advice.Argument(0) Object operations) {
      Sends.tag(operations, Sends.of(handler));
    }
  }

  static final class Head {
    private Head() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This HttpClientRequest request) {
      HttpSend send = Sends.of(request);
      if (send == null) {
        return;
      }
      String method = request.method().name();
      String key = request.requestHeaders().get(HttpSend.KEY_HEADER);
      send.sending(method, key).forEach(request.requestHeaders()::set);
      Channel channel = ((Connection) request).channel();
      if (send.comparesBody(method) && channel.pipeline().get(ReactiveBridge) != null) {
        channel.pipeline().addBefore(ReactiveBridge, null, new SentRequest(send, key));
      }
      if (channel instanceof Http2StreamChannel stream) {
        stream.pipeline().addFirst(new Refusal(send));
      }
    }
  }

  /** Further up, a refused stream looks like any other that closed early. */
  private static final class Refusal extends ChannelInboundHandlerAdapter {
    private final HttpSend send;

    Refusal(HttpSend send) {
      this.send = send;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof Http2ResetFrame reset && reset.errorCode() == Sends.REFUSED_STREAM) {
        send.unprocessed(null);
      }
      context.fireUserEventTriggered(event);
    }
  }

  static final class Answer {
    private Answer() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object operations, @Advice.Argument(0) HttpResponse response) {
      HttpSend send = Sends.of(operations);
      if (send != null) {
        send.answered(response.status().code(), response.headers().get(HttpSend.REFUSAL_HEADER));
      }
    }
  }

  static final class Body {
    private Body() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object operations, @Advice.Argument(0) Throwable error) {
      HttpSend send = Sends.of(operations);
      if (send != null) {
        send.failed(error);
      }
    }
  }

  /** Sees what happens before there is an answer. */
  private static final class Watched<T> implements CoreSubscriber<T>, Subscription {
    private final CoreSubscriber<T> subscriber;
    private final HttpSend send;
    private volatile @Nullable Subscription subscription;

    Watched(CoreSubscriber<T> subscriber, HttpSend send) {
      this.subscriber = subscriber;
      this.send = send;
    }

    @Override
    public Context currentContext() {
      return subscriber.currentContext();
    }

    @Override
    public void onSubscribe(Subscription upstream) {
      subscription = upstream;
      subscriber.onSubscribe(this);
    }

    @Override
    public void onNext(T connection) {
      subscriber.onNext(connection);
    }

    @Override
    public void onError(Throwable error) {
      send.failed(error);
      subscriber.onError(error);
    }

    @Override
    public void onComplete() {
      subscriber.onComplete();
    }

    @Override
    public void request(long count) {
      Objects.requireNonNull(subscription).request(count);
    }

    @Override
    public void cancel() {
      send.cancelled();
      Objects.requireNonNull(subscription).cancel();
    }
  }
}
