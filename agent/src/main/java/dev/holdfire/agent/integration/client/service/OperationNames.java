package dev.holdfire.agent.integration.client.service;

import java.util.regex.Pattern;

/** Tells a read by its name, for protocols in which every request is a POST. */
public final class OperationNames {
  private static final String WORD_ENDS = "(?![a-z])";

  private static final Pattern READING_VERB =
      Pattern.compile(
          "(Admin|Batch|Bulk|Multi|Stream|Streaming|Transact)?"
              + "(Get|List|Describe|Search|Find|Fetch|Read|Query|Lookup|LookUp"
              + "|Retrieve|Count|Exists|(Scan|Watch)$|Check(?!In\\b|In[A-Z]|Out\\b|Out[A-Z]))"
              + WORD_ENDS);

  /** As in GetOrCreateUser, CheckAndMutateRow and ReadModifyWriteRow. */
  private static final Pattern SECOND_STEP = Pattern.compile("(And|Or|Then|Modify)" + WORD_ENDS);

  private static final Pattern LOWER_CASE_WORD = Pattern.compile("(?:^|_)([a-zA-Z])");

  private OperationNames() {}

  /** Takes {@code GetUser}, {@code getUser} and {@code get_user} alike. */
  public static boolean isRead(String name) {
    String words =
        LOWER_CASE_WORD
            .matcher(name)
            .replaceAll(word -> Character.toString(Character.toUpperCase(word.group(1).charAt(0))));
    return READING_VERB.matcher(words).lookingAt() && !SECOND_STEP.matcher(words).find();
  }
}
