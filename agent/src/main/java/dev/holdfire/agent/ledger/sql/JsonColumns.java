package dev.holdfire.agent.ledger.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.json.Json;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The columns that hold lists. Most rows have none, and so never load the JSON library. */
final class JsonColumns {
  private JsonColumns() {}

  static String ofSlots(List<Slot> slots) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    for (Slot slot : slots) {
      array
          .addObject()
          .put("key", slot.key().toString())
          .put("run", slot.run())
          .put("keep", Rows.millis(slot.keep()));
    }
    return Json.write(array);
  }

  static List<Slot> slots(String json) {
    return Json.read(json).valueStream().map(JsonColumns::slot).toList();
  }

  /** Pairs, because not every text can be the name of a member. */
  static String ofItems(Map<String, Outcome> items) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    items.forEach((id, outcome) -> array.addArray().add(id).add(Rows.name(outcome)));
    return Json.write(array);
  }

  static Map<String, Outcome> items(@Nullable String json) {
    if (json == null) {
      return Map.of();
    }
    Map<String, Outcome> items = new LinkedHashMap<>();
    for (JsonNode item : Json.read(json)) {
      items.put(item.required(0).asText(), Rows.outcome(item.required(1).asText()));
    }
    return Collections.unmodifiableMap(items);
  }

  static String ofShown(Map<String, String> shown) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    shown.forEach(object::put);
    return Json.write(object);
  }

  static Map<String, String> shown(@Nullable String json) {
    if (json == null) {
      return Map.of();
    }
    Map<String, String> shown = new LinkedHashMap<>();
    Json.read(json).forEachEntry((path, value) -> shown.put(path, value.asText()));
    return Collections.unmodifiableMap(shown);
  }

  static String ofIds(List<UUID> ids) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    ids.forEach(id -> array.add(id.toString()));
    return Json.write(array);
  }

  static List<UUID> ids(@Nullable String json) {
    return json == null
        ? List.of()
        : Json.read(json).valueStream().map(id -> UUID.fromString(id.asText())).toList();
  }

  private static Slot slot(JsonNode slot) {
    JsonNode keep = slot.required("keep");
    return new Slot(
        Digest.fromBytes(HexFormat.of().parseHex(slot.required("key").asText())),
        slot.required("run").asLong(),
        Rows.nanos(keep.isNull() ? null : keep.asLong()));
  }
}
