package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpBody.Source;
import dev.holdfire.agent.engine.send.HttpSend;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The body of a blocking client, which writes itself to a stream.
 *
 * @param length negative if it is not known
 */
public record WrittenBody(Kind kind, long length, Source bytes) {
  public static final WrittenBody NONE = new WrittenBody(Kind.STORED, 0, out -> {});

  private static final Pattern APACHES_OWN =
      Pattern.compile("org\\.apache\\..*(String|ByteArray|File|Path|UrlEncodedForm)Entity");

  /** How often a body can be written. */
  public enum Kind {
    /** Any number of times, with no effect. */
    STORED,
    /** Perhaps only once, whatever it declares. It is written as often as without Holdfire. */
    UNSURE,
    /** Only once, by its own word. */
    ONE_SHOT
  }

  /**
   * An entity of either generation of Apache's client. One of unknown length is taken at its word,
   * since the client would end its chunks in good order even if it were stopped half-way.
   */
  public static WrittenBody ofApache(
      Object entity, boolean isRepeatable, long length, Source bytes) {
    boolean isStored = length < 0 || APACHES_OWN.matcher(entity.getClass().getName()).matches();
    return new WrittenBody(
        !isRepeatable ? Kind.ONE_SHOT : isStored ? Kind.STORED : Kind.UNSURE, length, bytes);
  }

  /**
   * Tells the engine of it, before the request's head goes out.
   *
   * @return what the client must write in its place, if anything
   * @throws IOException if the request must not be sent
   */
  public @Nullable Source announce(HttpSend send, String method, @Nullable String key)
      throws IOException {
    if (!send.mayGoOut(method, key)) {
      throw send.refusal();
    }
    if (kind == Kind.STORED) {
      send.carries(method, key, HttpBody.stored(length, bytes));
      return null;
    }
    HttpBody body = kind == Kind.ONE_SHOT ? HttpBody.oneShot(length) : HttpBody.passing(length);
    send.carries(method, key, body);
    if (!send.comparesBody(method)) {
      return null;
    }
    Source watched =
        out -> {
          bytes.writeTo(body.watching(out));
          body.end();
        };
    if (length < 0 || length > HttpBody.MAX_HELD_BYTES || !body.holdBack()) {
      return watched;
    }
    ByteArrayOutputStream held = new ByteArrayOutputStream();
    watched.writeTo(held);
    return held::writeTo;
  }
}
