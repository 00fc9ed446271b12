package dev.holdfire.agent.integration.client.http.okhttp;

import dev.holdfire.agent.integration.client.http.Sends;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import okio.Buffer;
import okio.BufferedSource;
import okio.ForwardingSource;
import okio.Okio;

/** Makes {@code RealConnection.isHealthy} probe a pooled connection before a write. */
final class PoolAdvice {
  /** OkHttp probes only a connection that has been idle for ten seconds. */
  private static final long LONG_IDLE = TimeUnit.MINUTES.toNanos(1);

  private PoolAdvice() {}

  static long now(long nanoTime, Object connection) {
    return Sends.needsLiveConnection() ? nanoTime + LONG_IDLE : nanoTime;
  }

  static BufferedSource probed(BufferedSource source, Object connection) {
    return Sends.needsLiveConnection() ? Okio.buffer(new Farewell(source)) : source;
  }

  /** Whatever a server says unasked, such as a 408, counts as the end of the stream. */
  private static final class Farewell extends ForwardingSource {
    Farewell(BufferedSource source) {
      super(source);
    }

    @Override
    public long read(Buffer sink, long count) throws IOException {
      super.read(new Buffer(), 1);
      return -1;
    }
  }
}
