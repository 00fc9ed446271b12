package dev.holdfire.agent.integration.client.http.apache4;

import dev.holdfire.agent.engine.send.HttpBody.Source;
import dev.holdfire.agent.integration.client.http.WrittenBody;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.http.HttpEntity;
import org.apache.http.entity.HttpEntityWrapper;
import org.jspecify.annotations.Nullable;

/** Stands in for a request's entity during one sending. */
final class SentEntity extends HttpEntityWrapper {
  final HttpEntity original;
  private final Source bytes;

  SentEntity(HttpEntity original, Source bytes) {
    super(original);
    this.original = original;
    this.bytes = bytes;
  }

  static WrittenBody bodyOf(@Nullable HttpEntity entity) {
    return entity == null
        ? WrittenBody.NONE
        : WrittenBody.ofApache(
            entity, entity.isRepeatable(), entity.getContentLength(), entity::writeTo);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    bytes.writeTo(out);
  }
}
