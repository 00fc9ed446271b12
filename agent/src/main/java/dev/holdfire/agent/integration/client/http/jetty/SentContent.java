package dev.holdfire.agent.integration.client.http.jetty;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.Map;
import org.eclipse.jetty.client.ByteBufferRequestContent;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/** The content of one sending. It reports what the client reads, and may read ahead of it. */
@SuppressWarnings("FutureReturnValueIgnored") // The request's listeners hear of an abort.
final class SentContent implements Request.Content {
  private final Request.Content content;
  private final HttpBody body;
  private volatile Content.@Nullable Chunk readAhead;
  private volatile boolean hasFailed;

  private SentContent(Request.Content content, HttpBody body) {
    this.content = content;
    this.body = body;
  }

  /** Returns whether the request goes out now. Otherwise it is aborted, or resumed later. */
  static boolean begin(Request request, HttpSend send, Runnable resume) {
    String method = request.getMethod();
    String key = JettyAdvice.key(request);
    Request.Content content =
        request.getBody() instanceof SentContent earlier ? earlier.content : request.getBody();
    HttpBody stored = storedBody(content);
    // The header counts, since the application may set it for a content that knows no length.
    long length = request.getHeaders().getLongField("Content-Length");
    HttpBody body = stored != null ? stored : HttpBody.passing(length);
    try {
      send.carries(method, key, body);
      setHeaders(request, send.sendingUnlessStopped(method, key));
    } catch (IOException refusal) {
      request.abort(send.anyRefusal());
      return false;
    }
    if (stored != null || !send.comparesBody(method)) {
      return true;
    }
    SentContent sent = new SentContent(content, body);
    request.body(sent);
    if (request.getHeaders().contains("Expect") || !body.holdBack()) {
      return true;
    }
    sent.readAhead(new ByteArrayOutputStream(), request, send, resume);
    return false;
  }

  private static @Nullable HttpBody storedBody(Request.@Nullable Content content) {
    if (!(content instanceof ByteBufferRequestContent buffers)) {
      return content == null ? HttpBody.none() : null;
    }
    return HttpBody.stored(
        buffers.getLength(),
        out -> {
          WritableByteChannel channel = Channels.newChannel(out);
          for (ByteBuffer buffer : buffers.getByteBuffers()) {
            channel.write(buffer.duplicate());
          }
        });
  }

  private static void setHeaders(Request request, Map<String, String> added) {
    request.headers(headers -> added.forEach(headers::put));
  }

  private void readAhead(
      ByteArrayOutputStream held, Request request, HttpSend send, Runnable resume) {
    while (!hasFailed) {
      Content.Chunk chunk = read();
      if (chunk == null) {
        content.demand(() -> readAhead(held, request, send, resume));
        return;
      }
      if (Content.Chunk.isFailure(chunk)) {
        request.abort(send.isRefused() ? send.anyRefusal() : chunk.getFailure());
        return;
      }
      boolean isLast = chunk.isLast();
      byte[] bytes = new byte[chunk.remaining()];
      chunk.getByteBuffer().get(bytes);
      chunk.release();
      held.writeBytes(bytes);
      if (!body.isHeldBack()) {
        readAhead = Content.Chunk.from(ByteBuffer.wrap(held.toByteArray()), isLast);
        setHeaders(request, send.headersOnRelease());
        resume.run();
        return;
      }
    }
  }

  @Override
  public Content.@Nullable Chunk read() {
    Content.Chunk chunk = readAhead;
    if (chunk != null) {
      readAhead = null;
      return chunk;
    }
    chunk = content.read();
    if (chunk == null || Content.Chunk.isFailure(chunk)) {
      return chunk;
    }
    try {
      body.add(chunk.getByteBuffer());
      if (chunk.isLast()) {
        body.end();
      }
      return chunk;
    } catch (IOException refusal) {
      chunk.release();
      return Content.Chunk.from(refusal);
    }
  }

  @Override
  public void demand(Runnable whenReadable) {
    content.demand(whenReadable);
  }

  @Override
  public void fail(Throwable failure) {
    hasFailed = true;
    content.fail(failure);
  }

  @Override
  public boolean rewind() {
    return content.rewind();
  }

  @Override
  public long getLength() {
    return content.getLength();
  }

  @Override
  public String getContentType() {
    return content.getContentType();
  }
}
