package dev.holdfire.agent.integration.client.http.apache5;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpSend;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.jspecify.annotations.Nullable;

/** The body of one sending by the async client, which reports the bytes that the channel takes. */
final class SentProducer implements AsyncEntityProducer {
  /** A producer may need a turn to open or flush, and write nothing in it. */
  private static final int MAX_IDLE_TURNS = 2;

  private final AsyncEntityProducer producer;
  private volatile @Nullable HttpBody body;

  SentProducer(AsyncEntityProducer producer) {
    this.producer = producer;
  }

  /** Throws if the request must not be sent. */
  void announce(HttpSend send, String method, @Nullable String key) throws IOException {
    HttpBody ahead = HttpBody.passing(getContentLength());
    send.carries(method, key, ahead);
    if (isRepeatable() && ahead.holdBack()) {
      rehearse(new Watched(ahead, null));
    } else {
      // A channel tells what it has taken only afterwards, which is too late to stop it.
      HttpBody passing = HttpBody.oneShot(getContentLength());
      send.carries(method, key, passing);
      body = passing;
    }
  }

  /** Produces the body into nothing, and resets the producer as the client does for a retry. */
  private void rehearse(Watched nowhere) throws IOException {
    for (int idle = 0; !nowhere.hasEnded && idle <= MAX_IDLE_TURNS; ) {
      long before = nowhere.count;
      producer.produce(nowhere);
      idle = nowhere.count == before ? idle + 1 : 0;
    }
    producer.releaseResources();
  }

  @Override
  public void produce(DataStreamChannel channel) throws IOException {
    HttpBody passing = body;
    producer.produce(passing == null ? channel : new Watched(passing, channel));
  }

  @Override
  public int available() {
    return producer.available();
  }

  @Override
  public boolean isRepeatable() {
    return producer.isRepeatable();
  }

  @Override
  public void failed(Exception cause) {
    producer.failed(cause);
  }

  @Override
  public void releaseResources() {
    producer.releaseResources();
  }

  @Override
  public long getContentLength() {
    return producer.getContentLength();
  }

  @Override
  public String getContentType() {
    return producer.getContentType();
  }

  @Override
  public String getContentEncoding() {
    return producer.getContentEncoding();
  }

  @Override
  public boolean isChunked() {
    return producer.isChunked();
  }

  @Override
  public Set<String> getTrailerNames() {
    return producer.getTrailerNames();
  }

  private static final class Watched implements DataStreamChannel {
    private final HttpBody body;
    private final @Nullable DataStreamChannel wire;
    private long count;
    private boolean hasEnded;

    Watched(HttpBody body, @Nullable DataStreamChannel wire) {
      this.body = body;
      this.wire = wire;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      ByteBuffer taken = bytes.slice();
      int size = wire == null ? bytes.remaining() : wire.write(bytes);
      if (wire == null) {
        bytes.position(bytes.limit());
      }
      count += size;
      body.add(taken.limit(size));
      return size;
    }

    @Override
    public void requestOutput() {
      if (wire != null) {
        wire.requestOutput();
      }
    }

    @Override
    public void endStream() throws IOException {
      endStream(null);
    }

    @Override
    public void endStream(@Nullable List<? extends Header> trailers) throws IOException {
      hasEnded = true;
      body.end();
      if (wire != null) {
        wire.endStream(trailers);
      }
    }
  }
}
