package dev.holdfire.agent.integration.host.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Which topics receive the failed records of which. A record's headers cannot tell, because the
 * records that a listener derives from it often inherit them.
 */
public final class FailureRoutes {
  /** A suffix such as "-retry-1000", ".DLT" or "-billing-dead-letters". */
  private static final Pattern FAILURE_SUFFIX =
      Pattern.compile(
          "(?i).*[-._](retry|retries|dlt|dlq|dead([-._]?letters?)?([-._](topic|queue))?"
              + "|failed|failures?|errors?)([-._]?\\d+[a-z]{0,3})*");

  private final Map<String, Set<String>> sourcesByTopic = new ConcurrentHashMap<>();

  /** Notes that records which fail on the first of the topics move on to the others. */
  public void add(List<String> topics) {
    Set<String> sources = sourcesOf(topics.get(0));
    sources.add(topics.get(0));
    topics.stream().skip(1).forEach(topic -> sourcesOf(topic).addAll(sources));
  }

  /**
   * Whether a record that failed on one topic may have been moved to the other.
   *
   * @param isRetryTopicListener whether Spring's retry topics have set up the listener of {@code
   *     to}
   */
  public boolean leads(String from, String to, boolean isRetryTopicListener) {
    if (to.equals(from)
        || (to.startsWith(from) && FAILURE_SUFFIX.matcher(to.substring(from.length())).matches())) {
      return true;
    }
    Set<String> sources = sourcesByTopic.get(to);
    // Retry topics are unknown only if they were set up before the agent was attached.
    return sources == null ? isRetryTopicListener : sources.contains(from);
  }

  private Set<String> sourcesOf(String topic) {
    return sourcesByTopic.computeIfAbsent(topic, unused -> ConcurrentHashMap.newKeySet());
  }
}
