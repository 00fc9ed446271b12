package dev.holdfire.agent.gateway.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON value that was sent as a message: most often a request, a notification or an answer. */
public final class Message {
  public static final int MAX_BYTES = 64_000_000;
  public static final String TOO_LARGE = "is larger than Holdfire's limit of 64 MB";
  static final int MAX_DEPTH = 10_000;

  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;

  /** The gateway's own code, for an answer that it could not pass on. */
  public static final int ANSWER_DROPPED = -31413;

  public static final String INITIALIZE = "initialize";
  public static final String CALL = "tools/call";
  public static final String CANCELLED = "notifications/cancelled";

  /** Keys of {@code _meta} that begin so are the protocol's own. */
  public static final String PROTOCOL = "io.modelcontextprotocol/";

  private static final RawJson ENVELOPE = RawJson.object("jsonrpc", RawJson.string("2.0"));
  private static final int MAX_NUMERIC_ID = 100;

  private final RawJson json;
  private final String method;
  private final byte @Nullable [] event;

  public Message(RawJson json) {
    this(json, null);
  }

  private Message(RawJson json, byte @Nullable [] event) {
    this.json = json;
    this.method = requireNonNullElse(json.get("method").asText(), "");
    this.event = event;
  }

  /** Null if it is no JSON. As for a server, a byte that is no UTF-8 is a replacement character. */
  public static @Nullable Message parse(byte[] bytes) {
    RawJson json = RawJson.parse(bytes);
    if (json == null) {
      json = RawJson.parse(new String(bytes, UTF_8).replaceFirst("^\uFEFF", "").getBytes(UTF_8));
    }
    return json == null ? null : new Message(json);
  }

  /**
   * Reads no more of a message than it takes to find its id, and whether it is a request. The
   * result has neither parameters nor a result.
   */
  public static Message envelopeOf(InputStream tooLarge) {
    RawJson found = ENVELOPE;
    try (JsonParser parser = RawJson.PARSERS.createParser(tooLarge)) {
      parser.nextToken();
      boolean isKindKnown = false;
      while (!(isKindKnown && found.get("id").isPresent())
          && parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        JsonToken value = parser.nextToken();
        if ((name.equals("id") || name.equals("method")) && value.isScalarValue()) {
          String text = parser.getText();
          found =
              found.with(
                  name,
                  value == JsonToken.VALUE_STRING ? RawJson.string(text) : RawJson.literal(text));
        }
        isKindKnown |= List.of("method", "result", "error").contains(name);
        if (!isKindKnown || !found.get("id").isPresent()) {
          parser.skipChildren();
        }
      }
    } catch (IOException notJson) {
      // What was found before the fault is all that can be known.
    }
    return new Message(found);
  }

  /** A notification if the id is absent. */
  public static Message request(RawJson id, String method, RawJson params) {
    return new Message(
        ENVELOPE.with("id", id).with("method", RawJson.string(method)).with("params", params));
  }

  public static Message cancellationOf(RawJson id) {
    return request(RawJson.ABSENT, CANCELLED, RawJson.object("requestId", id));
  }

  public static Message result(RawJson id, RawJson result) {
    return new Message(ENVELOPE.with("id", id).with("result", result));
  }

  public static Message error(RawJson id, int code, String text) {
    RawJson error =
        RawJson.object("code", RawJson.literal("" + code)).with("message", RawJson.string(text));
    return new Message(
        ENVELOPE.with("id", id.isPresent() ? id : RawJson.NULL).with("error", error));
  }

  /** A server that is more lenient could find a write in it, so it is never passed on. */
  public static Message notJson() {
    return error(RawJson.NULL, PARSE_ERROR, "Parse error: the message is not JSON.");
  }

  /** The error that answers a request which is past the limit, or stands for such an answer. */
  public static Message tooLarge(Message envelope) {
    return envelope.method.isEmpty() && envelope.id().isPresent()
        ? error(envelope.id(), ANSWER_DROPPED, "The answer " + TOO_LARGE + ".")
        : error(envelope.id(), INVALID_REQUEST, "The message " + TOO_LARGE + ", and was not sent.");
  }

  /** Equal for equal ids, however each side spells them. */
  public static String keyOf(RawJson id) {
    String text = id.asText();
    if (text != null) {
      return '"' + text;
    }
    String written = id.toString();
    try {
      return written.length() > MAX_NUMERIC_ID
          ? written
          : new BigDecimal(written).stripTrailingZeros().toString();
    } catch (NumberFormatException | ArithmeticException noNumber) {
      return written;
    }
  }

  public RawJson json() {
    return json;
  }

  /** Empty unless it is a request or a notification. */
  public String method() {
    return method;
  }

  public boolean is(String name) {
    return method.equals(name);
  }

  public RawJson id() {
    return json.get("id");
  }

  public RawJson params() {
    return json.get("params");
  }

  public RawJson meta() {
    return params().get("_meta");
  }

  public RawJson result() {
    return json.get("result");
  }

  public RawJson error() {
    return json.get("error");
  }

  public boolean isRequest() {
    return !method.isEmpty() && id().isPresent();
  }

  public boolean isAnswer() {
    return method.isEmpty() && (result().isPresent() || error().isPresent());
  }

  /** The members of a batch, else none. */
  public List<Message> batch() {
    return json.elements().stream().map(Message::new).toList();
  }

  /** Whether it is JSON-RPC at all, and not such a thing as a log line in JSON. */
  public boolean isProtocol() {
    return json.get("jsonrpc").isPresent()
        || (isAnswer() && id().isPresent())
        || (json.isArray() && batch().stream().anyMatch(Message::isProtocol));
  }

  /** The revision that it names, as every request does from 2026-07-28 on. */
  public @Nullable String revision() {
    return meta().get(PROTOCOL + "protocolVersion").asText();
  }

  public boolean isStateless() {
    return revision() != null;
  }

  public Message with(List<String> path, RawJson value) {
    return new Message(json.with(path, value));
  }

  public Message withId(RawJson id) {
    return with(List.of("id"), id);
  }

  /** The same message, which remembers the server-sent event that carried it. */
  public Message from(byte[] serverSentEvent) {
    return new Message(json, serverSentEvent);
  }

  /** As a server-sent event: the one that carried it, with its id, if there was one. */
  public byte[] toEvent() {
    if (event != null) {
      return event;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("event: message\ndata: ".getBytes(UTF_8));
    out.writeBytes(json.toLine());
    out.write('\n');
    return out.toByteArray();
  }
}
