package dev.holdfire.agent.integration.host.kafka;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A record, as one consumer group sees it.
 *
 * @param timestamp tells it from the record at the same offset of a topic that was made anew
 */
public record Coordinates(String group, String topic, int partition, long offset, long timestamp) {
  private static final Pattern REQUEST_ID =
      Pattern.compile("(?s)kafka:([^:]+):(\\d{1,9}):(\\d{1,18}):(-?\\d{1,18}):(.*)");

  /** SQL ledgers keep digests of this, so it can never change. Only the group may hold a colon. */
  public String requestId() {
    return "kafka:" + topic + ":" + partition + ":" + offset + ":" + timestamp + ":" + group;
  }

  /** Null unless the text is a {@link #requestId}. */
  public static @Nullable Coordinates ofRequestId(String id) {
    Matcher parts = REQUEST_ID.matcher(id);
    return parts.matches()
        ? new Coordinates(
            parts.group(5),
            parts.group(1),
            Integer.parseInt(parts.group(2)),
            Long.parseLong(parts.group(3)),
            Long.parseLong(parts.group(4)))
        : null;
  }

  /**
   * The delivery that this one repeats, or this one if its listener has another job.
   *
   * @param failed where the record first failed, before it was moved to this topic
   * @param isRetryTopicListener whether Spring's retry topics have set this listener up
   */
  public Coordinates tracedTo(Coordinates failed, boolean isRetryTopicListener) {
    boolean isNamedAfterIt = topic.startsWith(failed.topic);
    String suffix = isNamedAfterIt ? topic.substring(failed.topic.length()) : "";
    // Groups that share a retry topic get each other's records, so the own group is asked first.
    if (!suffix.isEmpty() && group.endsWith(suffix)) {
      return failed.in(group.substring(0, group.length() - suffix.length()));
    }
    if (isRetryTopicListener && !topic.equals(failed.topic)) {
      return failed;
    }
    return isNamedAfterIt ? failed.in(group) : this;
  }

  private Coordinates in(String otherGroup) {
    return new Coordinates(otherGroup, topic, partition, offset, timestamp);
  }
}
