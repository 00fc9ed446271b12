package dev.holdfire.agent.integration.client.service.aws;

import dev.holdfire.agent.integration.client.service.OperationNames;
import java.util.regex.Pattern;

/** Which operations change nothing. The SDK does not say, and most protocols only POST. */
public final class AwsOperations {
  private static final Pattern INFERENCE =
      Pattern.compile(
          "InvokeModel\\w*|Converse(Stream)?|ApplyGuardrail|Rerank|RetrieveAndGenerate(Stream)?"
              + "|InvokeEndpoint(WithResponseStream)?|SynthesizeSpeech|Translate(Text|Document)"
              + "|(Batch)?(Analyze|Classify|Detect(?!Stack))[A-Z]\\w*");

  /** A lost receive only hides its messages for a while. Credentials are fetched inside tools. */
  private static final Pattern OTHER_READS =
      Pattern.compile(
          "ReceiveMessage|AssumeRole\\w*|Encrypt|Decrypt|ReEncrypt|Sign|Verify|VerifyMac"
              + "|Generate(DataKey\\w*|Mac|Random)|(Estimate|Filter|Select|Simulate|Validate)[A-Z]\\w*");

  private static final Pattern WRITES_NAMED_LIKE_READS =
      Pattern.compile("GetUserAttributeVerificationCode");

  private static final Pattern SELECT = Pattern.compile("(?i)\\s*select\\s");

  private AwsOperations() {}

  public static boolean isHarmless(String operation) {
    return INFERENCE.matcher(operation).matches()
        || OTHER_READS.matcher(operation).matches()
        || (OperationNames.isRead(operation)
            && !WRITES_NAMED_LIKE_READS.matcher(operation).matches());
  }

  /** Inference that adds its turn to a stored session, if the request names one. */
  public static boolean mayKeepSession(String operation) {
    return operation.startsWith("RetrieveAndGenerate") || operation.startsWith("InvokeEndpoint");
  }

  /** A second copy of a part replaces the first, and no part is visible before its upload ends. */
  public static boolean replacesItself(String operation) {
    return operation.equals("UploadPart") || operation.equals("UploadPartCopy");
  }

  /** For DynamoDB's PartiQL, in which a SELECT cannot write. */
  public static boolean isSelect(String statement) {
    return SELECT.matcher(statement).lookingAt();
  }
}
