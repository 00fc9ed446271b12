package dev.holdfire.agent.integration.client.http.netty;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Watches one write on its way into a channel, and keeps it back while it may be a repeat. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class SentRequest extends ChannelOutboundHandlerAdapter {
  private final HttpSend send;
  private final @Nullable String key;
  private final List<Object> held = new ArrayList<>(0);
  private @Nullable HttpBody body;
  private boolean isRefused;

  SentRequest(HttpSend send, @Nullable String key) {
    this.send = send;
    this.key = key;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    boolean isWatched;
    try {
      isWatched = !isRefused && report(message);
    } catch (IOException refusal) {
      isWatched = false;
      refuse(context);
    }
    if (isRefused) {
      ReferenceCountUtil.release(message);
      promise.trySuccess();
    } else if (isWatched && body != null && body.isHeldBack()) {
      // The client writes the next piece only when this one has succeeded.
      held.add(message);
      promise.trySuccess();
    } else {
      release(context);
      if (!isWatched) {
        context.pipeline().remove(this);
      }
      context.write(message, promise);
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    held.forEach(ReferenceCountUtil::release);
    held.clear();
  }

  /** Returns whether more of the body is to come, in a form that can be read. */
  private boolean report(Object message) throws IOException {
    if (body == null && message instanceof HttpRequest head) {
      body = HttpBody.passing(HttpUtil.getContentLength(head, HttpBody.UNKNOWN_LENGTH));
      send.carries(head.method().name(), key, body);
      if (!HttpUtil.is100ContinueExpected(head)) {
        body.holdBack();
      }
      if (!(message instanceof HttpContent)) {
        return true;
      }
    }
    Object content = message instanceof HttpContent piece ? piece.content() : message;
    if (body == null || !(content instanceof ByteBuf bytes)) {
      return false;
    }
    for (ByteBuffer part : bytes.nioBuffers()) {
      body.add(part);
    }
    if (message instanceof LastHttpContent) {
      body.end();
      keepKeys(message);
      return false;
    }
    return true;
  }

  private void release(ChannelHandlerContext context) {
    List<Object> due = List.copyOf(held);
    held.clear();
    due.forEach(this::keepKeys);
    due.forEach(context::write);
    if (!due.isEmpty()) {
      context.flush();
    }
  }

  private void keepKeys(Object message) {
    if (message instanceof HttpRequest head) {
      send.headersOnRelease().forEach(head.headers()::set);
    }
  }

  /** The client hears of it later, as it would of anything that the server does. */
  private void refuse(ChannelHandlerContext context) {
    isRefused = true;
    context
        .executor()
        .execute(
            () -> {
              if (send.statusInstead() > 0) {
                HttpResponseStatus status = HttpResponseStatus.valueOf(send.statusInstead());
                HttpResponse answer = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
                HttpUtil.setKeepAlive(answer, false);
                context.fireChannelRead(answer);
              } else {
                context.fireExceptionCaught(send.anyRefusal());
                context.close();
              }
            });
  }
}
