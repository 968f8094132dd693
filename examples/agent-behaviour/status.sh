# Stands in for a query of the monitoring system.
echo "$1: degraded"
