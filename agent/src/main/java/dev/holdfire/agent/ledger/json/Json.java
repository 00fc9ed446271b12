package dev.holdfire.agent.ledger.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;

/** The JSON that a ledger stores. */
public final class Json {
  /** For the JDK's types and trees only: its caches would pin an application's classes. */
  static final JsonMapper MAPPER = builder().build();

  private Json() {}

  public static String write(JsonNode tree) {
    try {
      return MAPPER.writeValueAsString(tree);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static JsonNode read(String json) {
    try {
      return MAPPER.readTree(json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Writes only ASCII, so that any text survives any database's encoding. */
  static JsonMapper.Builder builder() {
    return JsonMapper.builder()
        // Its own, for the shared one has a cache. Before the modules, which add to it.
        .typeFactory(TypeFactory.createDefaultInstance())
        .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
        .disable(MapperFeature.USE_ANNOTATIONS)
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
        .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
        .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
        .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .addModules(new Jdk8Module(), new JavaTimeModule(), new ExactValues());
  }
}
