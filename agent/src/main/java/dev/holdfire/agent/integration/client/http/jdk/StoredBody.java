package dev.holdfire.agent.integration.client.http.jdk;

import dev.holdfire.agent.engine.send.HttpBody;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.Flow;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's own publishers, which publish on the subscriber's thread and at any time. */
final class StoredBody implements Flow.Subscriber<ByteBuffer> {
  private static final Pattern STORED =
      Pattern.compile(
          "jdk\\.internal\\.net\\.http\\.RequestPublishers\\$(Empty|String|ByteArray|File)Publisher");

  private final WritableByteChannel out;
  private boolean isComplete;
  private @Nullable Throwable error;

  private StoredBody(OutputStream out) {
    this.out = Channels.newChannel(out);
  }

  /** Null for any other publisher. */
  static @Nullable HttpBody of(BodyPublisher publisher) {
    if (publisher.contentLength() == 0) {
      // The client need not subscribe to it, so no end would be seen.
      return HttpBody.none();
    }
    return STORED.matcher(publisher.getClass().getName()).matches()
        ? HttpBody.stored(publisher.contentLength(), out -> new StoredBody(out).copy(publisher))
        : null;
  }

  private void copy(BodyPublisher publisher) throws IOException {
    publisher.subscribe(this);
    if (!isComplete || error != null) {
      throw new IOException(error);
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(ByteBuffer bytes) {
    try {
      out.write(bytes);
    } catch (IOException unwritten) {
      error = unwritten;
    }
  }

  @Override
  public void onError(Throwable unread) {
    error = unread;
  }

  @Override
  public void onComplete() {
    isComplete = true;
  }
}
