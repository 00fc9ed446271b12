package dev.holdfire.agent.config;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code holdfire.tool.<name>.*} settings of one tool. Null is "not set".
 *
 * @param key a parameter's name or index, as is each of {@code incidental}
 */
public record ToolOptions(
    Settings.@Nullable Mode mode,
    @Nullable String name,
    @Nullable Boolean idempotent,
    @Nullable Boolean matchArguments,
    @Nullable Duration dedupe,
    Set<String> notAppliedOn,
    @Nullable Pattern notAppliedWhen,
    @Nullable Boolean transactional,
    @Nullable String probe,
    @Nullable Integer maxAttempts,
    @Nullable Duration budget,
    @Nullable ScopeFrom scopeFrom,
    @Nullable Integer repeatLimit,
    Settings.@Nullable EvidenceMode evidence,
    @Nullable List<String> metaKeys,
    @Nullable String key,
    List<String> incidental) {

  public static final ToolOptions NONE =
      new ToolOptions(
          null, null, null, null, null, Set.of(), null, null, null, null, null, null, null, null,
          null, null, List.of());
}
