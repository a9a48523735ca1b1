#!/usr/bin/env bash
# ec-price on three hosts, which are network namespaces that only TCP joins. A rank is killed, and the
# same command then finishes the run.
source "$(dirname "$0")/common.sh"
price=$1
need ip mpirun unshare
name=ec$$
ip netns add "$name-hub" 2>/dev/null || { echo "SKIPPED: network namespaces cannot be made here"; exit 77; }
clean_up() {
  for host in hub 1 2 3; do
    ip netns pids "$name-$host" | xargs -r kill -9
    ip netns delete "$name-$host"
  done 2>/dev/null
  rm -rf "$work"
}
trap clean_up EXIT

ip -n "$name-hub" link add hub up type bridge
for host in 1 2 3; do
  ip netns add "$name-$host"
  ip -n "$name-hub" link add "port$host" up master hub type veth peer eth0 netns "$name-$host"
  ip -n "$name-$host" address add "10.0.0.$host/24" dev eth0
  ip -n "$name-$host" link set eth0 up
  ip -n "$name-$host" link set lo up
done

# In place of ssh. Open MPI takes neither its name nor a program's with a space in it.
mkdir bin
cat > bin/on-host <<END
#!/bin/sh
host=\${1##*.}
shift
exec ip netns exec "$name-\$host" unshare --uts sh -c "hostname host\$host; \$*"
END
chmod +x bin/on-host
ln -s "$price" bin/ec-price
export PATH=$work/bin:$PATH XDG_CACHE_HOME=$work EC_DISABLE=opencl,cuda \
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,tcp OMPI_MCA_pml=ob1 \
  OMPI_MCA_plm_rsh_agent=on-host PRTE_MCA_plm_ssh_agent=on-host
on_three() {
  on-host 1 timeout 300 mpirun --host 10.0.0.1,10.0.0.2,10.0.0.3 -n 3 --bind-to none ec-price --json options.csv
}
results() { grep -o '"price": .*"paths": [0-9]*'; }

cat > options.csv <<END
id,model,option,side,spot,strike,maturity,rate,volatility,accuracy
a,black_scholes,asian,call,100,100,1,0.05,0.2,0.002
END

on_three > killed.json 2> killed.log &
until (($(cat ecbundle/*.checkpoint 2>/dev/null | wc -l) > 100)); do
  kill -0 $! || fail "the run ended before a rank could be killed: $(< killed.log)"
  sleep 0.05
done
for process in $(ip netns pids "$name-3"); do
  [[ $(< "/proc/$process/comm") != ec-price ]] || kill -9 "$process"
done
! wait $! || fail "the run did not notice that a rank was killed"

on_three > resumed.json 2> resumed.log || fail "the second run failed: $(< resumed.log)"
expect "resumed: " cat resumed.log
for host in 1 2 3; do
  grep -q "^host$host\[.*: [1-9][0-9]* paths" resumed.log || fail "host $host ran no path: $(< resumed.log)"
done
[[ $(results < resumed.json) == "$(ec-price --json options.csv | results)" ]] ||
  fail "one process gives another result than $(< resumed.json)"
