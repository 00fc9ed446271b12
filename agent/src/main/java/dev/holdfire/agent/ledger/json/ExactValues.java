package dev.holdfire.agent.ledger.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.function.Function;

/** What Jackson would change: it makes a path absolute, and cuts a timestamp to milliseconds. */
final class ExactValues extends SimpleModule {
  private static final long serialVersionUID = 1L;

  ExactValues() {
    asText(Path.class, Path::toString, Path::of);
    asText(
        Timestamp.class,
        time -> time.toInstant().toString(),
        text -> Timestamp.from(Instant.parse(text)));
  }

  private <T> void asText(Class<T> type, Function<T, String> write, Function<String, T> read) {
    addSerializer(
        type,
        new ToStringSerializerBase(type) {
          @Override
          public String valueToString(Object value) {
            return write.apply(type.cast(value));
          }
        });
    addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext unused) throws IOException {
            return read.apply(json.getText());
          }
        });
  }
}
