package dev.holdfire.agent.gateway.wire;

import org.jspecify.annotations.Nullable;

/**
 * Why the server's answer has not come.
 *
 * @param cause the end of a sentence, which quotes no URL, header or message
 * @param head that of the HTTP response which came in its place
 * @param body that of the same response
 */
@SuppressWarnings("ArrayRecordComponent") // Failures are never compared.
public record Failure(Kind kind, String cause, @Nullable Head head, byte[] body) {
  public enum Kind {
    NEVER_SENT,
    /** An HTTP status says that the server did not take the message. */
    TURNED_AWAY,
    LOST,
    /** Its stream has ended, and the answer may yet come on another. */
    ELSEWHERE
  }

  public static Failure of(Kind kind, String cause) {
    return new Failure(kind, cause, null, new byte[0]);
  }

  public static Failure lost(String cause) {
    return of(Kind.LOST, cause);
  }

  public boolean hasStatus(int status) {
    return head != null && head.status() == status;
  }

  /** As the answer to a request. An error that the server gave in the body is kept. */
  public Message toError(RawJson id) {
    Message given = Message.parse(body);
    if (given != null && given.error().get("code").asInteger() != null) {
      return given.withId(id);
    }
    String what = kind == Kind.NEVER_SENT ? "The request was not sent: " : "The request failed: ";
    return Message.error(id, Message.INTERNAL_ERROR, what + cause + ".");
  }
}
