package dev.holdfire.agent.integration.host.kafka;

/**
 * A record, as one consumer group sees it.
 *
 * @param timestamp tells it from the record at the same offset of a topic that was made anew
 */
public record Coordinates(String group, String topic, int partition, long offset, long timestamp) {

  /** SQL ledgers keep digests of this, so it can never change. Only the group may hold a colon. */
  public String requestId() {
    return "kafka:" + topic + ":" + partition + ":" + offset + ":" + timestamp + ":" + group;
  }

  /**
   * The delivery that this one repeats, or this one if the record only carries copied headers.
   *
   * @param failed where the record's headers say that it first failed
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
