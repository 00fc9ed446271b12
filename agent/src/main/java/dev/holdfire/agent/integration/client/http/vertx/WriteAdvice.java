package dev.holdfire.agent.integration.client.http.vertx;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.client.http.Members;
import dev.holdfire.agent.integration.client.http.Sends;
import io.netty.buffer.ByteBuf;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;

/** Around each piece that is written to a request. The head goes out with the first. */
final class WriteAdvice {
  private static final WeakIdentityMap<Object, HttpBody> BODIES = new WeakIdentityMap<>();
  private static final int PIECE = 16 * 1024;

  private WriteAdvice() {}

  /** Returns the error with which the request fails, if it must not be sent. */
  @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
  static @Nullable Throwable enter(
      @Advice.This HttpClientRequest request,
      @Advice.Argument(0) @Nullable Object piece,
      @Advice.Argument(1) boolean isLast) {
    HttpSend send = Sends.of(request);
    if (send == null) {
      return null;
    }
    try {
      report(request, send, piece, isLast);
      return null;
    } catch (IOException refused) {
      Throwable refusal = send.anyRefusal();
      Members.callAs(request, "fail", List.of(Throwable.class), refusal);
      // That gives the connection back, or closes it if a part of the request has gone out.
      Frames.run(
          null,
          () ->
              Members.callAs(request, "reset", List.of(long.class, Throwable.class), 0L, refusal));
      return refusal;
    }
  }

  /** Version 4 takes a handler, and version 5 returns a future. */
  @Advice.OnMethodExit(inline = false)
  @AssignReturned.ToReturned(typing = DYNAMIC)
  static @Nullable Object exit(
      @Advice.Enter @Nullable Throwable refusal,
      @Advice.Argument(value = 3, optional = true) @Nullable Handler<AsyncResult<Void>> handler) {
    Future<Void> failed = refusal == null ? null : Future.failedFuture(refusal);
    if (failed != null && handler != null) {
      handler.handle(failed);
    }
    return failed;
  }

  private static void report(
      HttpClientRequest request, HttpSend send, @Nullable Object piece, boolean isLast)
      throws IOException {
    String method = request.getMethod().name();
    HttpBody known = BODIES.get(request);
    if (known != null) {
      add(piece, isLast, known);
      return;
    }
    String key = request.headers().get(HttpSend.KEY_HEADER);
    String length = request.headers().get("Content-Length");
    HttpBody body =
        HttpBody.passing(length == null ? HttpBody.UNKNOWN_LENGTH : Long.parseLong(length));
    BODIES.put(request, body);
    send.rewritten(method, request.absoluteURI(), key);
    send.carries(method, key, body);
    if (isLast) {
      body.holdBack();
    }
    add(piece, isLast, body);
    send.sendingUnlessStopped(method, key).forEach(request.headers()::set);
  }

  private static void add(@Nullable Object piece, boolean isLast, HttpBody body)
      throws IOException {
    if (piece instanceof ByteBuf bytes) {
      for (ByteBuffer part : bytes.nioBuffers()) {
        body.add(part);
      }
    } else if (piece instanceof Buffer bytes) {
      for (int start = 0; start < bytes.length(); start += PIECE) {
        body.add(ByteBuffer.wrap(bytes.getBytes(start, Math.min(start + PIECE, bytes.length()))));
      }
    }
    if (isLast) {
      body.end();
    }
  }
}
