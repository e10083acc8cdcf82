<!-- Heads, about the point between the eyes, and what else belongs to one kind of creature. -->
<parts>
  <part name="human">
    <g layer="ears" shift="-0.22" mirror="">
      <ellipse cx="127" cy="22" rx="25" ry="31" rotate="12" fill="skin"/>
      <path d="M128,8 Q142,6 140,24 Q138,36 128,38" stroke="skin-2" width="6"/>
    </g>
    <path layer="skull" depth="0.3" half="" fill="skin" shade="13"
      d="M0,-136 C74,-136 123,-88 123,-14 C123,8 127,26 124,46 C118,102 62,134 0,134"/>
    <g layer="nose" depth="1" shift="0.22">
      <path half="" fill="skin-1" d="M0,18 C9,18 11,25 15,30 C23,40 13,48 0,48"/>
      <ellipse cx="-3" cy="31" rx="9" ry="7" fill="skin+1" opacity="0.7"/>
    </g>
  </part>
  <part name="wrinkles">
    <g layer="skull" depth="1" stroke="skin-2" width="4" opacity="0.65">
      <path d="M-36,-96 Q0,-105 36,-96"/>
      <g mirror="">
        <path d="M92,2 L104,-3 M92,13 L103,16"/>
        <path d="M40,42 Q56,48 72,40"/>
      </g>
    </g>
  </part>
  <part name="robot">
    <g layer="back" swing="0 -120 1.3">
      <path d="M0,-120 L0,-176" stroke="skin-3" width="10"/>
      <ellipse cx="0" cy="-190" rx="30" ry="30" fill="top" opacity="0.25"/>
      <ellipse cx="0" cy="-190" rx="21" ry="21" fill="top" shade="6"/>
      <ellipse cx="-7" cy="-197" rx="6" ry="6" fill="#ffffff" opacity="0.8"/>
    </g>
    <g layer="ears" shift="-0.25" mirror="">
      <rect x="140" y="-18" w="30" h="56" rx="13" fill="skin-2"/>
      <rect x="116" y="-38" w="42" h="96" rx="19" fill="top" shade="7"/>
    </g>
    <g layer="skull">
      <rect x="-34" y="-138" w="68" h="30" rx="13" fill="skin-2" depth="0.2"/>
      <rect x="-137" y="-122" w="274" h="250" rx="78" fill="skin" shade="13"/>
      <path d="M-108,-76 Q-96,-102 -62,-107" stroke="#ffffff" width="9" opacity="0.7"/>
      <g depth="0.55" shift="0.22">
        <rect x="-117" y="-88" w="234" h="199" rx="60" fill="skin-2"/>
        <rect x="-110" y="-81" w="220" h="186" rx="54" fill="#1c2545">
          <path d="M-120,40 L20,-100 L70,-100 L-120,90Z" fill="#ffffff" opacity="0.055"/>
        </rect>
      </g>
    </g>
  </part>
  <part name="cat">
    <g layer="tail" swing="30 10 1.6">
      <path fill="skin" shade="8" d="M30,-8 C110,10 150,-20 142,-84 C136,-140 150,-196 200,-200 C232,-202 240,-160 208,-152 C184,-146 188,-110 190,-80 C194,10 130,62 30,36Z">
        <path d="M120,-74 L210,-66 M110,-26 L190,20" stroke="hair" width="17"/>
        <ellipse cx="206" cy="-184" rx="52" ry="44" fill="cream"/>
      </path>
    </g>
    <g layer="ears" shift="0.12" mirror="" swing="80 -90 0.35">
      <path d="M24,-108 C52,-150 92,-186 120,-190 C138,-190 146,-110 130,-44Z" fill="skin" shade="7"/>
      <path d="M58,-106 C76,-134 98,-158 113,-160 C122,-154 123,-110 116,-72Z" fill="#f79aa4"/>
    </g>
    <path layer="skull" depth="0.35" half="" fill="skin" shade="13"
      d="M0,-126 C76,-126 132,-84 138,-12 C140,4 150,18 164,26 Q158,36 146,40 Q152,50 158,58 Q146,68 130,68 C110,110 58,128 0,128">
      <g depth="0.9">
        <path half="" fill="hair" d="M0,-130 L13,-130 Q11,-90 0,-72"/>
        <g mirror="" fill="hair">
          <path d="M26,-130 L50,-126 Q44,-102 32,-90 Q26,-108 26,-130Z"/>
          <path d="M150,-26 L150,-4 Q124,-4 106,-12 Q124,-24 150,-26Z"/>
        </g>
        <path half="" depth="1" fill="cream" d="M0,14 C18,14 26,36 50,42 C92,52 96,110 60,140 L0,140"/>
      </g>
    </path>
    <g layer="nose" depth="1" shift="0.12">
      <path layer="skull" shift="0" d="M0,46 L0,64" stroke="lips" width="5"/>
      <path half="" fill="#f2708a" d="M0,30 C12,30 19,32 17,38 Q10,50 0,52"/>
      <ellipse cx="-5" cy="35" rx="5" ry="2.5" fill="#ffffff" opacity="0.6"/>
      <path mirror="" d="M84,52 Q130,38 178,42 M86,66 Q130,64 172,78" stroke="#fffaf0" width="4" opacity="0.9"/>
    </g>
  </part>
  <part name="dog">
    <g layer="tail" swing="40 10 2.6">
      <path fill="skin" shade="8" d="M40,-10 C100,0 140,-30 150,-110 C154,-130 172,-128 178,-108 C200,-20 140,52 40,36Z">
        <ellipse cx="168" cy="-112" rx="46" ry="44" fill="cream"/>
      </path>
    </g>
    <path layer="skull" depth="0.35" half="" fill="skin" shade="13"
      d="M0,-134 C70,-134 114,-92 118,-24 C120,4 132,26 130,54 C126,110 66,138 0,138">
      <g depth="1">
        <ellipse cx="58" cy="-10" rx="50" ry="58" rotate="-14" fill="hair" opacity="0.55"/>
        <path half="" fill="cream" d="M0,-140 L9,-140 C12,-80 10,-10 26,16 C70,26 92,52 88,88 C86,116 70,136 50,150 L0,150"/>
      </g>
    </path>
    <g layer="nose" depth="1" shift="0.2">
      <path layer="skull" shift="0" d="M0,50 L0,76" stroke="lips" width="5"/>
      <path half="" fill="#35262e" d="M0,20 C20,20 33,24 31,37 C29,50 12,59 0,59"/>
      <ellipse cx="-9" cy="30" rx="11" ry="4.5" fill="#ffffff" opacity="0.5"/>
    </g>
    <g layer="hair" depth="0.3" shift="-0.1" mirror="" swing="92 -104 0.9">
      <path fill="hair" shade="9" d="M66,-124 C100,-146 146,-120 166,-64 C186,-10 190,50 156,60 C122,68 112,16 108,-30 C104,-76 92,-100 66,-124Z"/>
    </g>
  </part>
  <part name="alien">
    <g layer="back" mirror="" swing="50 -130 1.2">
      <path d="M48,-126 Q52,-176 86,-198" stroke="skin-1" width="12"/>
      <ellipse cx="92" cy="-202" rx="21" ry="21" fill="hair" shade="6"/>
      <ellipse cx="87" cy="-209" rx="6" ry="5" fill="#ffffff" opacity="0.7"/>
    </g>
    <g layer="ears" shift="-0.2" mirror="">
      <path d="M116,4 Q150,-6 184,-34 C186,20 156,56 106,58Z" fill="skin" shade="5"/>
      <path d="M130,18 Q150,10 168,-4 Q160,30 128,42Z" fill="skin-2"/>
    </g>
    <path layer="skull" depth="0.35" half="" fill="skin" shade="14"
      d="M0,-146 C88,-146 142,-100 142,-34 C142,50 78,134 0,134">
      <g depth="0.9" fill="skin-1">
        <ellipse cx="0" cy="-112" rx="16" ry="12"/>
        <ellipse cx="36" cy="-120" rx="9" ry="7"/>
        <ellipse cx="-32" cy="-122" rx="7" ry="6"/>
      </g>
      <path d="M-112,-72 Q-102,-106 -70,-120" stroke="skin+2" width="10" opacity="0.8"/>
    </path>
    <ellipse layer="nose" depth="1" shift="0.1" mirror="" cx="8" cy="48" rx="3.5" ry="5" fill="skin-4"/>
  </part>

  <!-- Feet, about the point of the sole under the ankle. -->
  <part name="sneaker">
    <path layer="foot" half="" fill="shoes" shade="5" d="M0,-48 C12,-48 20,-46 25,-39 C38,-32 42,-20 42,-9 Q42,0 34,0 L0,0">
      <rect x="-46" y="-12" w="92" h="14" fill="#f7f3ee"/>
      <path d="M-11,-35 L11,-35 M-12,-25 L12,-25" stroke="#ffffff" width="4.5" opacity="0.85" shift="0.7"/>
    </path>
  </part>
  <part name="paw">
    <path layer="foot" half="" fill="cream" shade="6" d="M0,-50 C14,-50 24,-48 29,-40 C38,-34 43,-24 43,-14 Q43,0 30,0 L0,0">
      <path d="M-12,-17 L-12,2 M12,-17 L12,2" stroke="cream-3" width="4" shift="1"/>
    </path>
  </part>
  <part name="boot">
    <path layer="foot" half="" fill="top" shade="6" d="M0,-60 L22,-60 Q30,-60 30,-42 C40,-36 45,-22 45,-8 Q45,0 38,0 L0,0">
      <rect x="-50" y="-13" w="100" h="15" fill="#39415c"/>
    </path>
  </part>
</parts>
