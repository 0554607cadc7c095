/**
 * ZooKeeper and HDFS on this machine, for trying and testing. HDFS's servers come from {@code
 * hadoop-client-minicluster}, which is on the class path of no node.
 */
@NullMarked
package basalt.cluster.local;

import org.jspecify.annotations.NullMarked;
