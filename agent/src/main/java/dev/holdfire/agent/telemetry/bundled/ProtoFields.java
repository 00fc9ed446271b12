package dev.holdfire.agent.telemetry.bundled;

import com.squareup.wire.ReverseProtoWriter;
import io.opentelemetry.exporter.internal.marshal.ProtoFieldInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import okio.Buffer;
import okio.ByteString;

/**
 * Writes OTLP's fields with Wire. That goes from the last byte to the first, so a message's content
 * comes before its length and tag.
 */
final class ProtoFields {
  private final ReverseProtoWriter out = new ReverseProtoWriter();

  int size() {
    return out.getByteCount();
  }

  /** Makes a field of all that was written since the size was {@code start}. */
  void close(ProtoFieldInfo field, int start) {
    out.writeVarint32(size() - start);
    out.writeVarint32(field.getTag());
  }

  void encoded(ByteString fields) {
    out.writeBytes(fields);
  }

  void text(ProtoFieldInfo field, String value) {
    int start = size();
    out.writeBytes(ByteString.encodeUtf8(value));
    close(field, start);
  }

  void number(ProtoFieldInfo field, long value) {
    out.writeVarint64(value);
    out.writeVarint32(field.getTag());
  }

  void fixed32(ProtoFieldInfo field, int value) {
    out.writeFixed32(value);
    out.writeVarint32(field.getTag());
  }

  void fixed64(ProtoFieldInfo field, long value) {
    out.writeFixed64(value);
    out.writeVarint32(field.getTag());
  }

  /** An id's bytes are big-endian, and those of a fixed number are not. */
  void id(ProtoFieldInfo field, long... words) {
    int start = size();
    for (int i = words.length - 1; i >= 0; i--) {
      out.writeFixed64(Long.reverseBytes(words[i]));
    }
    close(field, start);
  }

  Buffer finish() {
    Buffer bytes = new Buffer();
    try {
      out.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }
}
