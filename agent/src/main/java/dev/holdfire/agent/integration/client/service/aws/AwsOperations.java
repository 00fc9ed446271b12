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

  private static final Pattern OTHER_READS =
      Pattern.compile(
          "Encrypt|Decrypt|ReEncrypt|Sign|Verify|VerifyMac"
              + "|Generate(DataKey\\w*|Mac|Random)|DeriveSharedSecret|(Batch)?IsAuthorized\\w*"
              + "|DecodeAuthorizationMessage|DiscoverInstances\\w*|Resolve(Customer|Alias)"
              + "|(Reverse)?Geocode|Autocomplete|Suggest|CompareFaces|RecognizeCelebrities"
              + "|ContainsPiiEntities|Infer(ICD10CM|RxNorm|SNOMEDCT)|DownloadDBLogFilePortion"
              + "|Test(EventPattern|MetricFilter|DNSAnswer|RenderTemplate|RenderEmailTemplate)"
              + "|Evaluate(Code|Expression|MappingTemplate|PullRequestApprovalRules)"
              + "|(Calculate|Estimate|Filter|Preview|Select|Simulate|Validate)[A-Z]\\w*"
              // After these verbs, AWS joins nouns with And and Or, as in GetCostAndUsage.
              + "|(?!\\w*Or(Create|Update))(Batch)?(Get|List|Describe)[A-Z]\\w*");

  /** These, and the next, are by service, since other services use the names for other things. */
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "sts:Assume\\w+|eksauth:AssumeRole\\w+|ssooidc:CreateToken\\w*|signin:CreateOAuth2Token");

  /** Writes of which a second copy changes nothing more. A lost receive hides messages a while. */
  private static final Pattern SAFE_TO_REPEAT =
      Pattern.compile(
          "sqs:(ReceiveMessage|(DeleteMessage|ChangeMessageVisibility)(Batch)?|(Create|Tag|Untag)Queue)"
              + "|s3:(UploadPart(Copy)?|(Complete|Abort)MultipartUpload)"
              + "|glacier:(UploadMultipartPart|(Complete|Abort)MultipartUpload|DeleteArchive"
              + "|(Create|Delete)Vault)"
              + "|sns:(CreateTopic|DeleteTopic|DeleteEndpoint|CreatePlatformEndpoint)"
              + "|ec2:(TerminateInstances|CreateTags|DeleteTags)"
              + "|sfn:(SendTaskHeartbeat|CreateActivity|CreateStateMachine)"
              + "|swf:RecordActivityTaskHeartbeat|\\w+:(Tag|Untag)Resource");

  private static final Pattern WRITES_NAMED_LIKE_READS =
      Pattern.compile("GetUserAttributeVerificationCode");

  private static final Pattern SELECT = Pattern.compile("(?i)\\s*select\\s");

  private AwsOperations() {}

  /** The service is as the SDK names its package, such as {@code sqs}. */
  public static boolean isHarmless(String service, String operation) {
    boolean isRead = OTHER_READS.matcher(operation).matches() || OperationNames.isRead(operation);
    return INFERENCE.matcher(operation).matches()
        || CREDENTIALS.matcher(service + ":" + operation).matches()
        || (isRead && !WRITES_NAMED_LIKE_READS.matcher(operation).matches());
  }

  /** Inference that adds its turn to a stored session, if the request names one. */
  public static boolean mayKeepSession(String operation) {
    return operation.startsWith("RetrieveAndGenerate") || operation.startsWith("InvokeEndpoint");
  }

  public static boolean isSafeToRepeat(String service, String operation) {
    return SAFE_TO_REPEAT.matcher(service + ":" + operation).matches();
  }

  /** For DynamoDB's PartiQL, in which a SELECT cannot write. */
  public static boolean isSelect(String statement) {
    return SELECT.matcher(statement).lookingAt();
  }
}
