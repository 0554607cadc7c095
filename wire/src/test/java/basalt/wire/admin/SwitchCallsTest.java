package basalt.wire.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.Descriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.FieldDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.MethodDescriptor;
import org.junit.jupiter.api.Test;

class SwitchCallsTest {
  @Test
  void thePlainSwitchesHaveTheBalancersMessagesUnderOtherNames() {
    for (SwitchCalls.Methods methods : SwitchCalls.PLAIN.values()) {
      assertThat(method(methods.get()).getInputType().getFields()).isEmpty();
      requireOnlyState(method(methods.get()).getOutputType());
      requireOnlyState(method(methods.set()).getInputType());
      requireOnlyState(method(methods.set()).getOutputType());
      assertThat(method(methods.set()).getInputType().findFieldByNumber(1).isRequired()).isTrue();
    }
    requireOnlyState(method("IsSplitOrMergeEnabled").getOutputType());
  }

  private static MethodDescriptor method(String name) {
    return MasterProtos.MasterService.getDescriptor().findMethodByName(name);
  }

  private static void requireOnlyState(Descriptor message) {
    List<FieldDescriptor> fields = message.getFields();
    assertThat(fields.get(0).getNumber()).as(message.getName()).isEqualTo(1);
    assertThat(fields.get(0).getType()).as(message.getName()).isEqualTo(FieldDescriptor.Type.BOOL);
    assertThat(fields.stream().skip(1))
        .as(message.getName())
        .noneMatch(FieldDescriptor::isRequired);
  }
}
